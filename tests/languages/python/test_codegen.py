"""A reproduction runs, under plain Python, when it is saved where it says."""

import subprocess
import sys

import pytest

from evenhand.languages.base import Step
from evenhand.proxy.protocol import (
    Equals,
    Get,
    Invoke,
    Items,
    Iterate,
    Main,
    New,
    NonFinite,
    Pairs,
    Ref,
    Set,
    Static,
    ToText,
)
from languages.python.programs import PYTHON, build, class_named

CARD = """
from enum import Enum
ACE = 14
class Colour(Enum):
    RED = 1
class Card:
    def __init__(self, *values): self.values = values
    def name(self): return "card"
    def __secret(self): return "secret"
    def __len__(self): return len(self.values)
    def __iter__(self): return iter([Card(7), Card(8)])
    def __str__(self): return str(self.values)
def total(numbers): return sum(numbers)
"""
UNO = '\nclass Uno(Card):\n    def name(self): return "uno"\n'


def output_of(text, program, folder, beside=""):
    for file in program.files:
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_bytes(file.data)
    (folder / beside / "try_it.py").write_text(text, "utf-8")
    command = [sys.executable, "-S", "-X", "utf8", folder / beside / "try_it.py"]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()


def test_it_is_short_and_in_the_students_names():
    steps = [
        Step(New(class_id="card.py//Card", args=(Static("card.py//Colour", "RED"),)), Ref(4, "Card")),
        Step(Invoke(on=Ref(4, "Card"), member="name"), times=3),
        Step(ToText(on=Ref(4, "Card")), "", shown=True, remark="expected 1, got 2"),
    ]
    assert PYTHON.write(build(CARD), steps).splitlines() == [
        "# Save this beside card.py.",
        "from card import Card, Colour",
        "",
        "card = Card(Colour.RED)",
        "for _ in range(3):",
        "    card.name()",
        "print(card)  # expected 1, got 2",
    ]


def test_every_operation_runs(tmp_path):
    program = build(CARD + UNO)
    secret = next(member for member in class_named(program, "Card").members if member.name == "__secret")
    uno, odd = (Ref(1, "Uno"), ["'\"\\\n♠", "it's", None, NonFinite("inf"), Items("set", ()), Pairs(((1, True),))])
    shown = [
        ToText(on=uno),
        Invoke(on=uno, member="name"),
        Invoke(on=uno, class_id="card.py//Card", member="name"),
        Invoke(on=uno, member="__len__"),
        Get(on=Ref(3, "Card"), member="values"),
        Get(on=uno, member="next"),
        Equals(on=uno, args=(Ref(2, "Card"),)),
        Invoke(class_id="card.py", member="total", args=(Items("list", (Static("card.py", "ACE"), 1)),)),
    ]
    steps = [
        Step(New(class_id="card.py//Uno", args=tuple(odd)), uno),
        Step(Iterate(on=uno), Items("list", (Ref(2, "Card"), Ref(3, "Card")))),
        Step(Set(on=uno, member="next", args=(Ref(2, "Card"),))),
        *(Step(request, shown=True) for request in shown),
        Step(Invoke(on=uno, member="__secret"), member=secret, shown=True),
    ]
    given = ("'\"\\\n♠", "it's", None, float("inf"), set(), {1: True})
    expected = [str(given), "uno", "card", "6", "(8,)", "(7,)", "False", "15", "secret"]
    assert output_of(PYTHON.write(program, steps), program, tmp_path) == expected


@pytest.mark.parametrize(
    ("folder", "line", "beside", "place"),
    [
        ("m02/", "from m02.card import Card", "", "the folder m02"),
        ("src/m02/", "from .card import Card", "src", "the folder m02"),
        ("m02/", "from m02 import card\nCard = card.Card", "", "the folder m02"),
        ("a/b/", "from a.b.card import Card", "", "the folder a"),
        ("m02/", "from card import Card", "m02", "uno.py"),
    ],
)
def test_imports_follow_the_students_own(tmp_path, folder, line, beside, place):
    program = build({f"{folder}card.py": CARD, f"{folder}uno.py": line + UNO})
    steps = [
        Step(New(class_id=f"{folder}uno.py//Uno", args=()), Ref(1, "Uno")),
        Step(Invoke(on=Ref(1, "Uno"), class_id=f"{folder}card.py//Card", member="name"), shown=True),
    ]
    text = PYTHON.write(program, steps)
    assert text.startswith(f"# Save this beside {place}.")
    assert output_of(text, program, tmp_path, beside) == ["card"]


def test_a_program_is_run_by_hand():
    program = build({"go-fish.py": "print(input())"})
    step = Step(Main(class_id="go-fish.py", args=("a b",), input="typed\n\n"))
    assert PYTHON.write(program, [step]).splitlines() == [
        "# Open a terminal in the folder that holds go-fish.py, and run:",
        "#     python go-fish.py 'a b'",
        "# Then type these lines, with Enter after each:",
        "#     typed",
        "#     (an empty line)",
    ]


def test_tuples_are_written_as_tuples_whatever_the_file_is_called(tmp_path):
    program = build({"go-fish.py": "def same(value): return value"})
    pair = Items("tuple", (1, Items("tuple", (2,))))
    request = Invoke(class_id="go-fish.py", member="same", args=(Pairs(((pair, Items("set", (pair,))),)),))
    assert output_of(PYTHON.write(program, [Step(request, shown=True)]), program, tmp_path) == [
        "{(1, (2,)): {(1, (2,))}}"
    ]
