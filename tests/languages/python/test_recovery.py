"""Code that does not compile costs only what needs it."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.errors import GraderError
from languages.python.programs import PYTHON, ROOT, build, class_named, members_of

CARD = '''class Card:
    """A card."""

    LIMIT = 13

    def before(self):
        return 1

    def middle(self, other):
        """Compare."""
        if other == 2:
            self._seen = max([other, 0])
        return "two"

    def after(self):
        return 3

    def careful(self):
        try:
            return self.middle(2)
        except BaseException:
            return "two"
'''


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("other):", "other)", 9, "expected ':'"),
        ("other):", "other:", 9, "SyntaxError"),
        ("def middle", "middle", 9, "invalid syntax"),
        ("def middle", " middle", 9, "unindent"),
        ("== 2:", "== 2", 11, "expected ':'"),
        ("== 2:", "= 2:", 11, "Maybe you meant"),
        ("0])", "0]", 12, "was never closed"),
        ("0])", "0)", 12, "does not match"),
        ("0])", "0]))", 12, "unmatched"),
        ('        return "two"\n\n', '        return "two\n\n', 13, "unterminated string"),
        ('Compare."""', "Compare.", 10, "unterminated triple"),
        ("            self._seen", "        self._seen", 12, "expected an indented block"),
        ('        return "two"\n\n', '          return "two"\n\n', 13, "unindent"),
        ('        return "two"\n\n', '    return "two"\n\n', 13, "outside function"),
        ('        return "two"\n\n', 'return "two"\n\n', 13, "outside function"),
        ('        return "two"\n\n', '\treturn "two"\n\n', 13, "tabs"),
        ("    def middle", "   def middle", 9, "unindent"),
        ("    def middle", "     def middle", 9, "unindent"),
        ('        return "two"\n\n', "        return “two”\n\n", 13, "invalid character"),
        ('        return "two"\n\n', '        print "two"\n\n', 13, "Missing parentheses"),
        ('        return "two"\n\n', "        break\n\n", 13, "outside loop"),
    ],
)
def test_a_broken_method_takes_only_itself_and_its_callers(start, old, new, line, words):
    agent = start(CARD.replace(old, new))
    [problem] = agent.program.problems
    assert (problem.file, problem.line, words in problem.message) == ("card.py", line, True)
    assert problem.explanation
    members = {each.name: each for each in class_named(agent.program, "Card").members}
    assert [name for name, each in members.items() if each.broken] == ["middle"]
    assert [each.name for each in members["middle"].parameters] == ["other"]
    assert (members["after"].line, members["_seen"].kind) == (15, "field")
    card = agent.new("Card")
    assert [agent.call(card, "before"), agent.call(card, "after")] == [1, 3]
    for error in (agent.error(card, "middle", 2), agent.error(card, "careful")):
        assert (error["kind"], error["cause"]) == ("broken", problem.cause)


def test_several_errors_at_once(start):
    agent = start(
        "import\n" + CARD.replace("= 13", "= (13").replace("before(self):", "before(self)").replace("0])", "0")
    )
    assert [each.line for each in agent.program.problems] == [1, 5, 7, 13]
    assert agent.call(agent.new("Card"), "after") == 3
    assert agent.ask("get", "Card", member="LIMIT")["error"]["cause"] == "card.py:5"


@pytest.mark.parametrize(
    "header", ["class Card(list)", "class Card(list:", " Card(list):", "Class Card(list):", "class Card extends list:"]
)
def test_a_broken_header_is_a_flaw_of_the_class_alone(start, header):
    agent = start("class Suit:\n    pass\n" + CARD.replace("class Card:", header))
    card = class_named(agent.program, "Card")
    assert (card.flawed.line, card.broken, card.extends.name) == (3, None, "ArrayList")
    assert agent.call(agent.new("Card"), "middle", 2) == "two"


def test_an_inherited_method_does_not_stand_in_for_a_broken_one(start):
    agent = start(
        f"{CARD}class Uno(Card):\n    def after(self)\n        return 4\n    @absent\n    def before(self): pass"
    )
    uno = agent.new("Uno")
    assert [agent.error(uno, name)["cause"] for name in ("after", "before")] == ["card.py:24", "card.py:26"]


def test_a_missing_import_is_not_guessed(start):
    agent = start("def roll(): return random.random()\ndef one(): return 1")
    assert (agent.error("card", "roll")["type"], agent.call("card", "one")) == ("NameError", 1)


def test_a_class_whose_base_was_not_imported_is_broken(start):
    agent = start("class Suit(Enum):\n    RED = 1\nclass Hand(list): pass")
    [met], problem = agent.problems, class_named(agent.program, "Suit").broken
    assert (problem.message, problem.line) == (met["message"], met["line"])
    assert class_named(agent.program, "Hand").broken is None
    assert class_named(build("from enum import *\nclass Suit(Enum): pass"), "Suit").broken is None


def test_a_broken_import_is_the_cause_of_what_it_would_have_named(start):
    agent = start("from math floor\ndef two(): return floor(2.5)\ndef one(): return 1")
    assert (agent.error("card", "two")["cause"], agent.call("card", "one")) == ("card.py:1", 1)


def test_a_script_runs_up_to_its_error(start):
    agent = start("print('first')\nprint('second'\nprint('third')")
    assert (agent.ask("main", "card")["error"]["cause"], agent.printed) == ("card.py:2", "first\n")


def test_a_broken_method_still_shows_what_it_calls():
    members = members_of("class Card(Base):\n    def __str__(self)\n        return super().__str__() + '♠'")
    assert members["__str__"].super_calls == {"toString"}


@pytest.mark.parametrize(
    ("version", "code"),
    [
        ((3, 12), "class Card[T]:\n    pass"),
        ((3, 12), "type Hand = list[int]"),
        ((3, 12), 'def show(card):\n    return f"{card["suit"]}"'),
        ((3, 12), "from itertools import batched"),
        ((3, 13), "import copy\ndef twin(card): return copy.replace(card)"),
        ((3, 14), "import annotationlib"),
        ((3, 14), "def f():\n    try: pass\n    except KeyError, os.error: pass"),
        ((3, 14), "class Card:\n    def f(self): return t'{self}', 'it'"),
        ((3, 15), "lazy import json\nif json:\n    lazy from math import floor"),
        ((3, 15), "def f(hands): return [*hand for hand in hands]"),
        ((3, 15), "ALL = {**table for table in ({}, {})}"),
        ((3, 15), "def f(x):\n    match x:\n        case +1: pass"),
        ((3, 15), "SUITS = frozendict({1: 's'})"),
    ],
)
def test_code_for_a_newer_python_is_not_the_students_fault(version, code):
    if sys.version_info >= version:
        assert build(code).problems == []
    else:
        with pytest.raises(GraderError, match=rf"needs Python 3\.{version[1]}"):
            build(code)


def test_an_ordinary_error_beside_an_f_string_is_not_taken_for_newer_code():
    assert build('x = 1\n    def show(self):\n        return f"{self}"').problems[0].line == 2


@pytest.mark.parametrize(
    "code",
    [
        "\0",
        "x = " + "(" * 500 + ")" * 500,
        "x = 1" + " + 1" * 20_000,
        "x = 'a'" + ".a" * 900,
        "x = " + "9" * 5000,
        "@",
        "class",
    ],
    ids=lambda code: ascii(code[:10]),
)
def test_strange_text_leaves_the_class_standing(start, code):
    agent = start(f"{CARD}\n{code}\n")
    PYTHON.review(agent.program, ())
    assert agent.call(agent.new("Card"), "after") == 3


REFERENCES = sorted(path.read_text("utf-8") for path in ROOT.glob("reference/*/python/**/*.py"))
PIECES = st.sampled_from(["", "\n", "\t", "  ", *"()[]{}:'\"@=,\\#\f", '"""', "def ", "class ", "return ", "else:"])


@settings(max_examples=80)
@given(st.sampled_from(REFERENCES), st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 9), PIECES), max_size=4))
def test_any_damage_is_reported_at_a_line_of_the_file(text, edits):
    for position, length, piece in edits:
        position %= len(text) + 1
        text = text[:position] + piece + text[position + length :]
    program = build(text)
    PYTHON.review(program, ())
    text = program.files[0].text
    try:
        compile(text, "card.py", "exec")
    except SyntaxError:
        assert program.problems
        assert all(1 <= each.line <= text.count("\n") + 1 for each in program.problems)
    else:
        assert not program.problems
