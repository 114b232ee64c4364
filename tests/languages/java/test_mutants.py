import pytest

from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.languages.mutation import Kind


def mutated(source, kind):
    file = File("Shop.java", source.encode())
    return [mutant.applied_to(file) for mutant in language_named("java").mutants([file]) if mutant.kind is kind]


@pytest.mark.parametrize(
    ("kind", "member", "changed"),
    [
        (Kind.OPERATOR, 'String s = "é" + a + b % c;', ['String s = "é" + a + b * c;']),
        (Kind.OPERATOR, "List<A> s = f(!a, b++);", ["List<A> s = f(a, b++);", "List<A> s = f(!a, b--);"]),
        (Kind.OPERATOR, "int n = a.ok() ? b : c;", ["int n = !a.ok() ? b : c;"]),
        (Kind.BOUND, "boolean b = x < y;", ["boolean b = x <= y;"]),
        (Kind.CONSTANT, "long n = 1_000L;", ["long n = 1001L;", "long n = 999L;"]),
        (Kind.CONSTANT, "float n = .5f;", ["float n = 1.5f;", "float n = -0.5f;"]),
        (Kind.CONSTANT, "A f() { return a; }", ["A f() { return null; }"]),
        (Kind.CONDITION, "boolean b = x && y;", ["boolean b = true && y;", "boolean b = x && true;"]),
        (Kind.STRING, r"""@Tag("a") char c = '\n';""", ["""@Tag("a") char c = 'X';"""]),
        (Kind.STRING, 'String s = """\n  ab""";', ['String s = """\n  Xb""";']),
        (Kind.STATEMENT, "int f() { if (a) g(); return b; }", ["int f() { if (a) {} return b; }"]),
        (Kind.STATEMENT, "final int n; Shop(int n) { this.n = n; }", ["int n; Shop(int n) {  }"]),
        (Kind.SUPER_CALL, "int n = super.total();", ["int n = this.total();"]),
        (Kind.FIELD, "private final int n; private static final int N;", ["public int n; private static final int N;"]),
        (Kind.MEMBER, "/** Doc. */ void f() {} private void g() {}", [" private void g() {}"]),
        (Kind.MEMBER, "enum E {A,B}", ["enum E {B}", "enum E {A,}"]),
    ],
)
def test_members(kind, member, changed):
    texts = [mutant.text for mutant in mutated(f"class Shop {{{member}}}", kind)]
    assert texts == [f"class Shop {{{body}}}" for body in changed]


def test_a_renamed_class_takes_its_file_and_its_uses_along():
    [file] = mutated("public class Shop { Shop next; Shopper s; }", Kind.CLASS_NAME)
    assert (file.path, file.text) == ("Renamed.java", "public class Renamed { Renamed next; Shopper s; }")


def test_a_dropped_superclass_leaves_no_override():
    [file] = mutated("class Shop extends Place { @Override void f() {} }", Kind.SUPERCLASS)
    assert file.text == "class Shop { void f() {} }"
