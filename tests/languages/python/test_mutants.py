"""The faults that are planted in Python code."""

import ast

import pytest

from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.languages.mutation import Kind


def planted(source, kind):
    file = File("shop.py", source.encode())
    texts = [mutant.applied_to(file).text for mutant in language_named("python").mutants([file]) if mutant.kind is kind]
    for text in texts:
        ast.parse(text)
    return texts


@pytest.mark.parametrize(
    ("kind", "line", "changed"),
    [
        (Kind.OPERATOR, "x = ('é' in a) + (b)", ["x = ('é' in a) - (b)", "x = ('é' not in a) + (b)"]),
        (Kind.OPERATOR, "x = (a  # or\n is not b)", ["x = (a  # or\n is b)"]),
        (Kind.OPERATOR, "x //= -a", ["x *= -a", "x //= a"]),
        (Kind.OPERATOR, "x = [a for a in b if a.ok]", ["x = [a for a in b if not a.ok]"]),
        (Kind.OPERATOR, "x: int | None = f'{a + b}'", ["x: int | None = f'{a - b}'"]),
        (Kind.BOUND, "x = a < b <= c", ["x = a <= b <= c", "x = a < b < c"]),
        (Kind.BOUND, "x = range(a, b)", ["x = range(a, b + 1)", "x = range(a, b - 1)"]),
        (Kind.CONSTANT, "x = 0.1, True", ["x = 1.1, True", "x = -0.9, True", "x = 0.1, False"]),
        (Kind.CONDITION, "x = a or b", ["x = False or b", "x = a or False"]),
        (Kind.STRING, r"x = '\n!', '', 'x'", [r"x = 'X!', '', 'x'", r"x = '\n!', 'X', 'x'", r"x = '\n!', '', 'Z'"]),
        (Kind.STRING, "x = f'£{a:.2f} each'", ["x = f'X{a:.2f} each'", "x = f'£{a:.2f}Xeach'"]),
        (Kind.STRING, "'A docstring.'", []),
        (Kind.SUPER_CALL, "x = super().total()", ["x = self.total()"]),
    ],
)
def test_expressions(kind, line, changed):
    assert planted(line, kind) == changed


def test_a_dropped_statement_leaves_its_block_whole():
    assert planted("def f(a):\n    a.b()\n    if a: return 1\n", Kind.STATEMENT) == [
        "def f(a):\n    if a: return 1\n",
        "def f(a):\n    a.b()\n    if a: pass\n",
    ]


def test_a_removed_member_takes_its_decorators_and_private_ones_stay():
    source = "class A:\n    @property\n    def b(self): ...\n    def _c(self): ...\n"
    assert planted(source, Kind.MEMBER) == ["class A:\n    def _c(self): ...\n"]


def test_a_field_is_opened_wherever_it_is_used_but_not_in_an_unrelated_class():
    owner = "class A:\n    def __init__(self): self._n = 1\n    def n(self): return self._n\n"
    heir = "class B(A):\n    def m(self): return self._n\n"
    stranger = "class C:\n    def __init__(self): self._n = 2\n"
    assert planted(owner + heir + stranger, Kind.FIELD) == [
        (owner + heir).replace("._n", ".open_n") + stranger,
        owner + heir + stranger.replace("._n", ".n"),
    ]
