"""A slip is mended only where there is one way to do it."""

import pytest

from languages.python.programs import PYTHON, build


def repair(sources):
    return PYTHON.repair(build(sources), (), {})


@pytest.mark.parametrize(
    ("broken", "mended", "words"),
    [
        ("def f(x)  # note\n    pass", "def f(x):  # note\n    pass", "Add a `:` at the end of this line."),
        ("class A;\n    pass", "class A:\n    pass", "Change the `;` at the end of this line to `:`."),
        ("if a:\n    pass\nelse\n    pass", "if a:\n    pass\nelse:\n    pass", "Add a `:`"),
        ("def f(x:\n    pass", "def f(x):\n    pass", "Add a `)` after `f(x`."),
        ("def f(self x):\n    pass", "def f(self, x):\n    pass", "Add a `,` after `f(self`."),
        ("print('a', len(x)\ny = 1", "print('a', len(x))\ny = 1", "Add a `)` at the end"),
        ("a.append(b.get()", "a.append(b.get())", "Add a `)`"),
        ("n = len(self.cards", "n = len(self.cards)", "Add a `)`"),
        ("x = f(a))", "x = f(a)", "Remove the `)`"),
        ("x = [a b]", "x = [a, b]", "Add a `,` after `[a`."),
        ("x = {\n    1: 2,\n    3: 4,\ny = 1", "x = {\n    1: 2,\n    3: 4,}\ny = 1", "Add a `}`"),
    ],
)
def test_one_slip(broken, mended, words):
    found = repair(broken)
    [edit] = found.edits
    assert (found.files[0].text, words in edit.message) == (mended, True)


@pytest.mark.parametrize(
    "code",
    [
        "x = (a + b * c",
        "x = a + b) * c",
        "x = str(a.upper()",
        "x = a b",
        "x 1",
        "def f(a b):\n    pass",
        "x = 'a",
        "if a = 1:\n    pass",
        "def f()\n    return 1\n  return 2",
        "if a\n    pass\n" * 4,
        "x = 1",
    ],
)
def test_nothing_is_guessed(code):
    assert repair(code) is None


def test_three_slips_in_two_files():
    found = repair({"a.py": "x = 1\nif f(x\n    pass", "b.py": "while a\n    pass", "c.py": "z = 1"})
    assert [(edit.file, edit.line) for edit in found.edits] == [("a.py", 2), ("a.py", 2), ("b.py", 1)]
    assert [file.text for file in found.files] == ["x = 1\nif f(x):\n    pass", "while a:\n    pass", "z = 1"]
