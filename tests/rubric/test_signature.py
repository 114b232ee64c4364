"""The notation of signatures takes what handouts write, and gives it back in each language."""

import pytest

from evenhand.languages import language_named
from evenhand.rubric.signature import parse_signature, parse_type


@pytest.mark.parametrize(
    ("java", "python"),
    [
        ("public static <T extends Comparable<? super T>> T max(List<? extends T> items)", "max(items: list[T]) -> T"),
        ("int sum(int first, int... more)", "sum(self, first: int, *more: int) -> int"),
        ("void save(File file) throws java.io.IOException, Full", "save(self, file: Path)"),
        ("Optional<String> find(Predicate<String> test)", "find(self, test: Callable) -> str | None"),
        (
            "<K, V extends A & B> List<?> keys(Map.Entry<K, V>[] all)",
            "keys(self, all: list[Entry[K, V]]) -> list[object]",
        ),
        ("Iterator<T> iterator()", "__iter__(self) -> Iterator[T]"),
        ("Money __add__(Money other)", "__add__(self, other: Money) -> Money"),
    ],
)
def test_a_signature_is_spelt_in_both_languages(java, python):
    spelt = [language_named(name).spell(parse_signature(java))[1] for name in ("java", "python")]
    assert spelt == [java, python]


def test_what_is_not_graded_makes_no_difference():
    pasted = "@Override public synchronized int count(final java.util.List<? extends Card> cards, int marks[]);"
    assert parse_signature(pasted) == parse_signature("public int count(List<Card> cards, int[] marks)")
    assert parse_type("List<Card?>?").arguments[0].nullable


@pytest.mark.parametrize("text", ["int f(int... a, int b)", "<T int f()", "int f() throws", "List<? extends> f()"])
def test_a_mistake_is_refused(text):
    with pytest.raises(ValueError, match=r"expected|only the last"):
        parse_signature(text)
