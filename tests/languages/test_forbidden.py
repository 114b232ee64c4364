"""Which lines use a forbidden name. In each sample, those are the lines that end in `!`."""

import pytest

from evenhand.intake import File
from evenhand.languages import language_named

LIST = "java.util.LinkedList"
JAVA = {
    "import": (LIST, "import java.util.LinkedList; //!\nclass A { Object a = new LinkedList<>(); } //!"),
    "star": (LIST, "import java.util.*;\nclass A { List<A> a =\n new LinkedList<A>(); } //!"),
    "declared once": (LIST, "class A { java.util.LinkedList<A> a; //!\n void f() { a.clear(); } }"),
    "qualified": (LIST, "class A extends java.util.LinkedList<A> { } //!"),
    "simple ban": ("LinkedList", "class A { Supplier<A> a = java.util.LinkedList::new; } //!"),
    "escaped": (LIST, "import java.util.*;\nclass A { Object a = new \\u004cinkedList(); } //!"),
    "broken, with no import": (LIST, "class A { void f( {\n LinkedList<A> a = //!\n"),
    "comment and string": (LIST, 'import java.util.*; /* LinkedList */ class A { String a = "LinkedList"; }'),
    "own": (LIST, "import java.util.*;\nclass A { LinkedList a; }", "class LinkedList { }"),
    "own, hidden by an import": (LIST, "import java.util.LinkedList; //!\nclass A { }", "class LinkedList { }"),
    "own, imported": (
        "LinkedList",
        "import my.LinkedList; class A { LinkedList a; }",
        "package my; class LinkedList {}",
    ),
    "own, beside the JDK's": (LIST, "class LinkedList {\n java.util.LinkedList<A> a; //!\n LinkedList b; }"),
    "namesake": ("java.awt.List", "import java.util.*; class A { List<A> a; }"),
    "package": ("java.util", "import java.util.*; //!\nclass A { String a;\n java.util.function.Supplier b; } //!"),
    "package alone": ("java.util.*", "import java.util.List; //!\nimport java.util.function.*;\nclass A { }"),
    "method": (
        "java.util.Arrays.sort",
        "import java.util.*; class A { void sort() {\nArrays.sort(a); //!\nsort(); } }",
    ),
    "generic call": ("Collections.sort", "class A { void f() { Collections.<A>sort(a); } } //!"),
    "static": ("Math.pow", "import static java.lang.Math.*;\nclass A { int pow = 1;\n double a = pow(1, 2); } //!"),
    "other static": ("Math.pow", "import static java.lang.Math.*; class A { double a = abs(1); }"),
    "java.lang": ("java.lang.System.exit", "class A { void f() { System.out.print(1);\n System.exit(1); } } //!"),
    "variable": ("String.split", "class A { void f(String a, Pattern b) { b.split(a);\n a.split(a); } } //!"),
    "any receiver": ("sort", "class A { void f() { g().sort(null); //!\n int sort = 1; } }"),
    "own method": ("sort", "class A { void sort(A a) { a.sort(a); sort(a);\n java.util.Arrays.sort(b); } } //!"),
    "own method, on a list": ("sort", "class A { void sort(List<A> a) {\n a.sort(null); } } //!"),
}
PYTHON = {
    "built-in": ("sorted", "def f(a):\n    return sorted(a)  #!"),
    "alias": ("sorted", "order = sorted  #!\ndef f(a, sorted=sorted):  #!\n    return sorted(a)"),
    "a property's setter": ("max", "class A:\n    @max.setter\n    def max(self, a):\n        max(a)  #!"),
    "by its module": ("sorted", "import builtins as b\nb.sorted([])  #!"),
    "f-string": ("sorted", 'def f(a):\n    return f"{sorted(a)}"  #!'),
    "comment and string": ("sorted", 'def f(a):\n    """sorted(a)"""\n    return "sorted(a)"  # sorted(a)'),
    "own": ("sorted", "def f(a):\n    return sorted(a)\ndef sorted(a):\n    return a"),
    "own, imported": ("sorted", "from b import *\nsorted([])", "def sorted(a):\n    return a"),
    "local": ("sum", "def f(a):\n    sum = 0\n    return sum + a.sum()\ndef g(a):\n    return sum(a)  #!"),
    "method of that name": ("sorted", "class A:\n    def sorted(self):\n        return sorted(self.a)  #!"),
    "rebound": ("sum", "sum = sum([1])  #!\nprint(sum)"),
    "module": ("heapq", "import heapq as h  #!\ndef f(a):\n    h.heapify(a)  #!"),
    "own module": ("b", "import b\nb.f()", "def f(): ..."),
    "member": ("math.sqrt", "import math\nm = math\nmath.floor(1)\nm.sqrt(1)  #!"),
    "renamed": ("collections.deque", "from collections import deque as d, Counter  #!\nCounter()"),
    "star": ("math.sqrt", "from math import *\nfloor(1)\nsqrt(1)  #!"),
    "not from the star": ("math", "from math import *  #!\nprint(1)"),
    "handed on": ("math.sqrt", "from b import math\nmath.sqrt(1)  #!", "import math"),
    "dynamic": ("os", "__import__('os')  #!"),
    "module, not method": ("copy", "def f(a):\n    return a.copy()"),
    "method": ("list.sort", "def sort(a):\n    a.sort()  #!"),
    "own method": (
        "sort",
        "class A:\n    def sort(self):\n        self.a = []\n        self.a.sort()  #!\n        self.sort()",
    ),
    "annotation": ("list", "def f(a: list) -> list:\n    return list(a)  #!"),
    "broken": ("sorted", "def f(a)\n    # sorted\n    b = 'sorted(a)'\n    return sorted(a  #!\ndef g():\n    pass"),
    "broken, with an import": ("math.sqrt", "def f(a):\n    import math as m\n    if m.sqrt(a) = 1  #!\n        pass"),
    "broken, own": ("sorted", "def sorted(a)\n    return sorted(a[1:])"),
}


@pytest.mark.parametrize(
    ("language", "case"), [*(("java", case) for case in JAVA), *(("python", case) for case in PYTHON)]
)
def test_the_marked_lines_are_found(language, case):
    name, *texts = {"java": JAVA, "python": PYTHON}[language][case]
    language = language_named(language)
    files = [File(stem + language.suffix, text.encode()) for stem, text in zip("ab", texts, strict=False)]
    found = {use.line for use in language.forbidden_uses(files, [name], ()) if use.file == files[0].path}
    assert found == {number for number, line in enumerate(texts[0].split("\n"), 1) if line.endswith("!")}


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        *(("java", "package p;\nclass A { }", name) for name in (LIST, "java.util.stream", "java.util.Arrays.sort")),
        *(("python", "a = 1", name) for name in ("sorted", "heapq", "math.sqrt", "list.sort", "sort")),
    ],
)
def test_a_planted_use_is_found(language, text, name):
    language = language_named(language)
    file = File(f"A{language.suffix}", text.encode())
    planted = File(file.path, language.planted_use(file, name).applied_to(file.data))
    assert {use.name for use in language.forbidden_uses([planted], [name], ())} == {name}


def test_another_languages_name_is_not_planted():
    assert language_named("python").planted_use(File("a.py", b""), LIST) is None
    assert language_named("java").planted_use(File("A.java", b""), "sorted") is None
