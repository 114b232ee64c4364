"""What the `interface` check accepts: special methods, type variables, and a closed class's interfaces."""

import pytest

import evenhand
from rubrics import small_rubric

SIZED = '[classes.Sized]\nkind = "interface"\nmembers = ["int size()"]\n'
CLOSED = '[classes."Box<Item>"]\nimplements = ["Sized", "Comparable<Box>", "Iterable<Item>"]\nclosed = "public"\n'


@pytest.fixture
def differences(tmp_path):
    def differences(declared, name, text):
        rubric = small_rubric("Box", declared, ("it", "It", 1, 'stock = [{ check = "interface", of = "Box" }]'))
        for path, content in {"rubric/box/rubric.toml": rubric, f"work/{name}": text}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content)
        failed = [check for _, check in evenhand.grade(tmp_path / "work", "box", course=tmp_path).failures()]
        return [finding.message for check in failed for finding in check.findings or [check]]

    return differences


@pytest.mark.java
def test_a_closed_class_has_its_interfaces_methods_and_no_others(differences):
    source = """
        interface Sized { int size(); }
        class Box<Thing> implements Sized, Comparable<Box<Thing>>, Iterable<Thing>, Runnable {
            public void put(Thing thing, Thing... more) { }
            public int holds(String name) { return 0; }
            public int size() { return 0; }
            public int compareTo(Box<Thing> other) { return 0; }
            public java.util.Iterator<Thing> iterator() { return null; }
            @Override public void run() { }
        }"""
    declared = (
        f'{SIZED}{CLOSED}members = ["public void put(Item item, Item... more)", "public boolean holds(Object other)"]'
    )
    assert differences(declared, "Box.java", source) == [
        "Box.holds should return boolean, not int.",
        "Box.holds should take `name` as Object, not as String.",
        "Box.run is not one of the task's members. Remove it, or make it private.",
    ]


def test_the_same_holds_in_python(differences):
    source = "class Sized: ...\nclass Box:\n    def size(self): ...\n    def compare_to(self, other): ...\n"
    assert differences(SIZED + CLOSED, "box.py", source) == []


def test_special_methods_are_declared_or_stand_in(differences):
    members = [
        "int compareTo(Box other)",
        "boolean __lt__(Box other)",
        "Iterator<T> iterator()",
        "int __len__()",
        "String __repr__()",
        "String toString()",
        "Box add(Box other)",
        "Box __add__(Box other)",
        "boolean __contains__(T item)",
        "T __getitem__(int index)",
    ]
    written = [
        "__lt__(s, o)",
        "__iter__(s)",
        "__len__(s)",
        "__repr__(s)",
        "__add__(s, o)",
        "add(s, o)",
        "__delitem__(s, i)",
    ]
    source = "class Box:\n" + "".join(f"    def {header}: ...\n" for header in [*written, "contains(s, i)"])
    assert differences(f"[classes.Box]\nmembers = {members}", "box.py", source) == [
        "Box.contains should be named __contains__.",
        "Box does not have this method yet: `__getitem__(self, index: int) -> T`.",
    ]


@pytest.mark.parametrize(
    ("declared", "name", "source"),
    [
        ('extends = "Exception"', "box.py", "class Box(ValueError): pass"),
        pytest.param(
            'extends = "RuntimeException"\nmembers = ["Map<String, Integer> all()"]',
            "Box.java",
            "class Box extends IllegalStateException { java.util.LinkedHashMap<String, Integer> all() {return null;} }",
            marks=pytest.mark.java,
        ),
    ],
)
def test_the_librarys_subtype_is_as_good_as_the_declared_type(differences, declared, name, source):
    assert differences(f"[classes.Box]\n{declared}", name, source) == []


@pytest.mark.parametrize(
    ("declared", "base"), [("abstract = true", "Sized"), ('extends = "RuntimeException"', "Exception")]
)
def test_python_inherits_abstractness_and_has_its_own_exceptions(differences, declared, base):
    sized = "from abc import *\nclass Sized(ABC):\n    @abstractmethod\n    def size(self): ...\n"
    assert differences(f"[classes.Box]\n{declared}", "box.py", f"{sized}class Box({base}): pass") == []
