"""Code that does not compile costs only what needs it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from languages.python.programs import PYTHON, ROOT, build, class_named, members_of, numbered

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


SLIPS = [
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
]


@pytest.fixture(scope="module")
def agent(start_shared):
    return start_shared(numbered(CARD.replace(old, new) for old, new, _, _ in SLIPS))


@pytest.mark.parametrize("index", range(len(SLIPS)))
def test_a_broken_method_takes_only_itself_and_its_callers(agent, index):
    file, (_, _, line, words) = f"case{index}.py", SLIPS[index]
    [problem] = [problem for problem in agent.program.problems if problem.file == file]
    assert (problem.line, words in problem.message) == (line, True)
    assert problem.explanation
    members = {member.name: member for member in class_named(agent.program, f"{file}//Card").members}
    assert [name for name, member in members.items() if member.broken] == ["middle"]
    assert [parameter.name for parameter in members["middle"].parameters] == ["other"]
    assert (members["after"].line, members["_seen"].kind) == (15, "field")
    card = agent.new(f"{file}//Card")
    assert [agent.call(card, "before"), agent.call(card, "after")] == [1, 3]
    for error in (agent.error(card, "middle", 2), agent.error(card, "careful")):
        assert (error["kind"], error["cause"]) == ("broken", problem.cause)


def test_several_errors_at_once(start):
    agent = start(
        "import\n" + CARD.replace("= 13", "= (13").replace("before(self):", "before(self)").replace("0])", "0")
    )
    assert [problem.line for problem in agent.program.problems] == [1, 5, 7, 13]
    assert agent.call(agent.new("Card"), "after") == 3
    assert agent.ask("get", "Card", member="LIMIT")["error"]["cause"] == "card.py:5"


def test_a_broken_header_is_a_flaw_of_the_class_alone(start):
    headers = ["class Card(list)", "class Card(list:", " Card(list):", "Class Card(list):", "class Card extends list:"]
    agent = start(files := numbered("class Suit:\n    pass\n" + CARD.replace("class Card:", line) for line in headers))
    for file in files:
        card = class_named(agent.program, f"{file}//Card")
        assert (card.flawed.line, card.broken, card.extends.name) == (3, None, "ArrayList"), file
        assert agent.call(agent.new(card.id), "middle", 2) == "two", file


def test_an_empty_method_takes_nothing_below_it():
    program = build(
        "class Card:\n    def a(self):\n        # TODO\n    def b(self):\n        return 1\nprint(Card().b())"
    )
    assert [problem.line for problem in program.problems] == [3]
    assert [member.name for member in class_named(program, "Card").members if member.broken] == ["a"]


def test_a_method_on_one_line_keeps_its_parameters_without_its_colon():
    members = members_of("class Card:\n    def size(self, end=')') return len(self.name)")
    assert [parameter.name for parameter in members["size"].parameters] == ["end"]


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


STRANGE = [
    "\0",
    "x = " + "(" * 500 + ")" * 500,
    "x = 1" + " + 1" * 6000,
    "x = 'a'" + ".a" * 900,
    "x = " + "9" * 5000,
    "@",
    "class",
]


def test_strange_text_leaves_the_class_standing(start):
    agent = start(files := numbered(f"{CARD}\n{code}\n" for code in STRANGE))
    PYTHON.review(agent.program, ())
    assert {file: agent.call(agent.new(f"{file}//Card"), "after") for file in files} == dict.fromkeys(files, 3)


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
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in program.problems)
    else:
        assert not program.problems
