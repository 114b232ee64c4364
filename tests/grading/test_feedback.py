"""What is said about a failed check is true."""

import textwrap

import pytest

import evenhand
from evenhand.result import Status
from rubrics import small_rubric

MEMBERS = '"Box()", "int size()", "int next()", "void add(int n)", "boolean isEmpty()", "List<int> items()"'
BOX = """\
class Box:
    def __init__(self):
        self._items = []

    def size(self):
        return len(self._items)

    def next(self):
        return 0

    def add(self, n):
        self._items.append(n)

    def is_empty(self):
        return not self._items

    def items(self):
        return self._items
"""


@pytest.fixture
def checks(tmp_path):
    """Grades a Box by one check for each body, whose keyword is its title. `more` adds to the class, or overrides."""

    def grade(*bodies, more="", java=None, **titled):
        cases = [*(("It works", body) for body in bodies), *titled.items()]
        criteria = [(f"c{index}", "Part", 1) for index in range(len(cases))]
        suite = "from evenhand.checks import *\nLOW, HIGH = 1, 5\n"
        for index, (title, body) in enumerate(cases):
            suite += f'@criterion("c{index}")\ndef test_{index}(work):\n    "{title}"\n    box = work.Box()\n'
            suite += textwrap.indent(body, "    ") + "\n"
        name, source = ("Box.java", java) if java else ("box.py", BOX + textwrap.indent(more, "    "))
        files = {
            "course/rubric/box/rubric.toml": small_rubric("Box", f"[classes.Box]\nmembers = [{MEMBERS}]\n", *criteria),
            "course/rubric/box/test_box.py": suite,
            f"work/{name}": source,
        }
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text, "utf-8")
        result = evenhand.grade(tmp_path / "work", "box", course=tmp_path / "course")
        return [criterion.checks[0] for criterion in result.criteria]

    return grade


def test_every_shape_of_assert_is_read_rightly_or_not_at_all(checks):
    caught = "try:\n    assert box.size() == 7\nexcept AssertionError:\n    pass\n"
    shapes = {
        "assert not box.size() == 0": ("anything but 0", "0"),
        "assert not box.size() != 3": ("3", "0"),
        "assert not box.size() < 2": ("at least 2", "0"),
        "assert not (box.size() == 4 or box.size() == 0)": ("anything but 0", "0"),
        "assert 3 == box.size()": ("3", "0"),
        "assert 0 < box.size()": ("more than 0", "0"),
        "assert LOW <= box.size() <= HIGH": ("at least 1", "0"),
        "assert -5 <= box.size() < 0": ("less than 0", "0"),
        "assert not 0 <= box.size() < 9": (None, None),
        "assert box.size() == 0 and box.next() == 1": ("1", "0"),
        "assert box.size() == 0 and box.items()": (None, None),
        "assert box.size() == 1 or box.size() == 2": ("1 or 2", "0"),
        "assert box.size() == 1 or box.next() == 2": (None, None),
        "assert box.size() not in (0, 1)": ("anything but 0 or 1", "0"),
        "assert box.size() in range(1, 50)": ("a whole number from 1 to 49", "0"),
        "assert 4 in box.items()": ("a collection with 4 in it", "[]"),
        "assert not box.isEmpty()": ("False", "True"),
        "assert all(not b.isEmpty() for b in [box])": ("False", "True"),
        "assert all([False, box.isEmpty()])": (None, None),
        "assert all(b.size() == 1 for b in [box])": (None, None),
        "assert bool(box.size() == 0) is False": ("False", "True"),
        f"{caught}assert box.items()": (None, None),
        f"{caught}assert box.size() == 0 and box.next() > 2": ("more than 2", "0"),
    }
    found = {shape: (check.expected, check.actual) for shape, check in zip(shapes, checks(*shapes), strict=True)}
    assert found == shapes


def test_an_assert_outside_the_suite_is_never_charged(checks):
    [check] = checks("import unittest\nunittest.TestCase().assertEqual(1, 2)")
    assert (check.status, check.score) == (Status.GRADER_FAULT, None)


def test_a_reproduction_keeps_the_getter_that_changes_state(checks):
    more = "count = 0\ndef size(self):\n    self.count += 1\n    return 0\ndef next(self):\n    return self.count\n"
    [check] = checks("box.isEmpty(); box.size(); box.items()\nassert box.next() == 0", more=more)
    assert check.reproduction.endswith("box = Box()\nbox.size()\nprint(box.next())  # expected 0, got 1")


def test_a_remark_is_made_only_of_what_the_line_prints(checks):
    length, state = checks(
        "box.add(4)\nassert len(box.items()) == 2",
        "box.add(4)\nheld = fields(box)['items']\nbox.size()\nassert held == [5]",
        more="def __str__(self):\n    return str(self._items)\n",
    )
    assert length.reproduction.endswith("print(box.items())")
    assert state.reproduction.endswith("print(box)  # expected [5], got [4]")


def test_what_cannot_be_shown_again_has_no_reproduction(checks):
    more = "def next(self):\n    return __import__('secrets').randbits(62)\ndef __str__(self):\n    raise ValueError\n"
    chance, state = checks("assert box.next() == 0", "assert fields(box)['items'] == [5]", more=more)
    assert (chance.reproduction, state.reproduction) == (None, None)


def test_a_hint_for_a_wrong_answer_is_not_given_for_an_exception(checks):
    body = "with hint('Count from 0.'):\n    assert box.{}() == 1"
    wrong, thrown = checks(body.format("size"), body.format("next"), more="def next(self):\n    return items\n")
    assert wrong.hint == "Count from 0."
    assert (
        thrown.hint
        == "Python does not know the name `items` at this line. If you mean the one in Box, write `self._items`."
    )


def test_pythons_usual_exceptions_are_explained(checks):
    slips = {
        "total += 1": "`total` is read here before it has a value",
        "random.random()": "has to be imported",
        "self._items.sort().pop()": "The value before `.pop` is None",
        "self.cuont": "This Box has no `cuont`",
        "'size ' + n": "cannot join text and a value of type int",
        "self.size + 1": "Brackets after its name",
        "self.add()": "gives no value for 'n'",
        "self._items[n / 2]": "this is a float",
        "self._items[0]": "one less than the length",
        "{}['a']": "The key 'a' is not there",
        "n % 0": "divides by a value that is 0",
        "input()": "more input than the check types",
        "raise IndexError('list index out of range')": "Your own code raises",
        "raise ValueEror()": "does not know the name `ValueEror`",
        "self.size(); self.add(n)": "`Box.add` calls itself at line 49",
    }
    more = "def add(self, n):\n" + "".join(f"    if n == {n}:\n        {slip}\n" for n, slip in enumerate(slips))
    for check, told in zip(
        checks(*(f"box.add({n})" for n in range(len(slips))), more=more), slips.values(), strict=True
    ):
        assert told in check.hint


@pytest.mark.java
def test_javas_usual_exceptions_are_explained(checks):
    slips = {
        "name.length();": "`this.name` is null here",
        "list.get(0);": "index 0 of something that is empty",
        "new int[2].clone()[2]++;": "index 2, where the length is 2",
        "name = (String) (Object) n;": "class Integer is treated as one of type String",
        "list.add(1); for (int i : list) list.add(i);": "while a loop was going through it",
        "n /= list.size();": "divides by a value that is 0",
        "new Scanner(System.in).nextInt();": "more input than the check types",
        "List.of(1).add(2);": "does not allow it",
        "new Box(1);": "The Box constructor calls itself at line 4",
    }
    cases = "".join(f"if (n == {n}) {{ {slip} }}\n" for n, slip in enumerate(slips))
    java = f"""import java.util.*;
        public class Box {{ String name; List<Integer> list = new ArrayList<>();
        public Box() {{ }}
        public Box(int n) {{ new Box(n); }}
        public int size() {{ throw new UnsupportedOperationException(); }}
        public void add(int n) {{\n{cases} }} }}"""
    *thrown, gap = checks(*(f"box.add({n})" for n in range(len(slips))), "box.size()", java=java)
    for check, told in zip(thrown, slips.values(), strict=True):
        assert told in check.hint
        assert (check.unwritten, check.relies_on) == (False, None)
    assert (gap.unwritten, gap.hint) == (True, None)


def test_only_a_call_that_is_sure_is_blamed(checks):
    more = """\
def size(self):
    return 9
def is_empty(self):
    return self.size() == 0
def next(self):
    return Other().size()
class Other:
    def size(self):
        return 5
""".replace("Other()", "self.Other()")
    found = checks(
        size="assert box.size() == 0", isEmpty="assert box.isEmpty()", next="assert box.next() == 0", more=more
    )
    assert [check.relies_on for check in found] == [None, "Box.size", None]


def test_a_none_is_blamed_on_an_earlier_call_even_through_a_local_object(checks):
    more = """\
def size(self):
    len(self._items)
def next(self):
    other = Box()
    sizes = [other.size()]
    return sizes[0] + 1
"""
    found = checks(size="assert box.size() == 0", next="box.next()", more=more)
    assert [check.relies_on for check in found] == [None, "Box.size"]


def test_a_comparison_that_was_meant_to_store_is_pointed_out(checks):
    more = "def add(self, n):\n    self._last == n\n"
    [check] = checks("box.add(1)", more=more)
    assert "A single = stores" in check.hint


def test_one_error_is_one_cause_and_relies_on_nothing(checks):
    more = "def size(self):\n    return 1 // 0\ndef is_empty(self):\n    return self.size() == 0\n"
    found = checks(size="box.size()", isEmpty="box.isEmpty()", more=more)
    assert [(check.cause, check.line, check.relies_on) for check in found] == [("thrown at box.py:20", 20, None)] * 2


def test_an_empty_body_is_unwritten(checks):
    more = "def add(self, n):\n    pass\ndef next(self):\n    return 3\n"
    found = checks(add="box.add(1)\nassert box.size() == 1", next="assert box.next() == 0", more=more)
    assert [check.unwritten for check in found] == [True, False]


def test_long_values_are_counted_in_full_and_cut_between_numbers(checks):
    more = "def items(self):\n    return list(range(10000, 11000))\n"
    [check] = checks("assert box.items() == [*range(10000, 10500), 7]", more=more)
    assert (check.expected_count, check.actual_count, check.actual_items[500]) == (501, 1000, "10500")
    head, _, tail = check.actual.strip("[]").split("\n")
    assert {len(number.rstrip(",")) for number in f"{head} {tail}".split()} == {5}


def test_a_reproduction_ends_where_the_wrong_value_was_seen(checks):
    compared, named, silent = checks(
        "other = work.Box()\nother.add(1)\nassert box.size() == other.size()",
        "box.add(1)\nassert f'{box.size()}/{box.next()}' == '2/0'",
        "assert box == work.Box()",
        more="def __str__(self):\n    return f'{self.size()}/0'\n",
    )
    assert compared.reproduction.endswith("print(box.size())  # expected 1, got 0")
    assert named.reproduction.endswith("print(box)  # expected 2/0, got 1/0")
    assert named.message == "After Box.add, Box.next gave the wrong answer."
    assert silent.reproduction is None


def test_a_recursion_has_one_place_wherever_the_stack_ends(checks):
    more = "def size(self):\n    return self.is_empty()\ndef is_empty(self):\n    return self.next() + self.size()\n"
    for check in checks("box.size()", "box.isEmpty()", more=more):
        assert (check.cause, check.line, check.trace[0].line) == ("thrown at box.py:20", 20, 20)
        assert check.hint.startswith("`Box.size` and `Box.is_empty` call each other")
        assert check.reproduction.endswith("# throws RecursionError")


def test_no_folder_of_the_graders_is_named(checks):
    [check] = checks("box.next()", more="def next(self):\n    open(__import__('tempfile').gettempdir() + '/a/b')\n")
    assert check.message.endswith("a/b'")
    assert "evenhand" not in check.message


def test_printed_lines_are_not_shown_twice(checks):
    more = "def add(self, n):\n    print(n, n + 1, sep='\\n')\n"
    lines, other = checks("assert printed(box.add, 1).splitlines() == ['1']", "box.add(1)\nassert 1 == 2", more=more)
    assert (lines.printed, other.printed) == (None, "1\n2\n")


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.java)])
def test_the_end_of_other_text_is_not_blamed_on_typed_input(checks, language):
    java = """public class Box { public int size() { return 0; }
        public void add(int n) { new java.util.Scanner("").nextInt(); } }"""
    code = {"java": java} if language == "java" else {"more": "def add(self, n):\n    __import__('pickle').loads(b'')"}
    [check] = checks("box.add(1)", **code)
    assert check.status == "exception"
    assert "more input" not in (check.hint or "")
