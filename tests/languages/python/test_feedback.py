"""Style, hints and spelling."""

import pytest

from evenhand.intake import read_upload
from evenhand.rubric.signature import parse_signature
from languages.python.programs import PYTHON, ROOT, build, class_named


def breaches(sources, rule, allowed=()):
    return [each.line for each in PYTHON.review(build(sources), allowed).breaches[rule]]


def test_docstrings():
    program = build('''
        class Card:
            """A card."""
            ACE = 1
            def __init__(self): pass
            def play(self):
                """Play."""
            def bare(self):
                # A comment is not a docstring.
                pass
            def _helper(self): pass
            def broken(self)
                """Not charged twice."""
        class Uno(Card):
            """ """
            def play(self): pass
    ''')
    documented = PYTHON.review(program, ()).documented
    assert [(credit, finding and finding.line) for credit, finding in documented] == [
        (1, None),
        (1, None),
        (0, 7),
        (0, 13),
    ]


def test_naming():
    code = """
        Suit = Enum("Suit", "A")
        MAX_SIZE = 52
        class uno_card:
            def getValue(self, topCard, top_card): pass
            def GetColour(self): pass
            def play(self, Top):
                self._Value = Top = 1
                self._Allowed = 2
    """
    assert breaches(code, "naming", ["Allowed"]) == [3, 5, 6, 7]


@pytest.mark.parametrize("step", ["  ", "    ", "\t"])
def test_indentation_may_have_any_one_width(step):
    code = "class Card:\n>def f(self,\n   a):\n>>if a: pass\n>>elif a:\n>>>pass\n>>else:\n>>>pass\n".replace(">", step)
    assert breaches(code, "indentation") == []
    assert breaches(f"{code}def g():\n   pass", "indentation") == [10]


def test_unused_imports():
    card = """
        from __future__ import annotations
        import os.path, random
        from typing import List, Optional, Final
        from math import *
        import sys
        def f(x: "Optional[int]"): return os.path
        def g() sys.exit()
    """
    sources = {"card.py": card, "uno.py": "from card import Final\nFinal", "__init__.py": "from card import f"}
    messages = [each.message for each in PYTHON.review(build(sources), ()).breaches["imports"]]
    assert messages == ["random is imported, but never used.", "List is imported, but never used."]


def hints(body, card="class Card: pass"):
    player = "".join(f"    {line}\n" for line in body.split("\n"))
    members = class_named(build(f"{card}\nclass Player:\n{player}"), "Player").members
    return [finding.message for each in members for finding in each.suspicions]


@pytest.mark.parametrize(
    ("body", "idea"),
    [
        ("def has(self, card): return card in self._hand", "Card does not say"),
        ("def has(self, guess): return guess in self._hand", "very same object"),
        ("def drop(self, x: Card): self._hand.remove(x)", "`remove`"),
        ("def has(self, card): return any(each == card for each in self._hand)", "Card does not say"),
        ("def red(self, card): return card.colour is 'red'", "`is`"),
        ("def same(self, a, b): return a.get_colour() is b.get_colour()", "`is`"),
        ("_hand = []\ndef add(self, x): self._hand.append(x)", "share it"),
        ("_hand = []\ndef __init__(self, x): self._hand += x", "share it"),
        ("def __init__(self, hand): Player._hand = hand", "on the class"),
        ("def __init__(self, hand=[]): self._hand = hand", "default value"),
        ("def __init__(self, hand): hand = hand\ndef get(self): return self._hand", "local variable"),
        ("def grow(self): size = self._size + 1", "local variable"),
        ("def count(self):\n    n = 0\n    n =+ 1\n    return n", "=+ is not +="),
        ("def size(self): return 1\ndef empty(self): return self.size == 0", "not called"),
        ("def size(): return self._size", "first argument"),
    ],
)
def test_a_slip_gets_its_hint(body, idea):
    [hint] = hints(body)
    assert idea in hint


@pytest.mark.parametrize(
    "body",
    [
        "def has(self, card): return card in self._hand",
        "def last(self, card): return card.next is None",
        "_hand = []\ndef __init__(self): self._hand = []\ndef add(self, x): self._hand.append(x)",
        "NAMES = ['a']\ndef name(self): return self.NAMES[0]",
        "def __init__(self): Player.made += 1",
        "def get(self):\n    size = self._size\n    return size",
        "def sign(self):\n    n=-1\n    return n",
    ],
)
def test_sound_code_gets_no_hint(body):
    assert hints(body, "class Card:\n    def __eq__(self, other): pass") == []


@pytest.mark.parametrize("folder", sorted(ROOT.glob("reference/*/python")), ids=lambda folder: folder.parent.name)
def test_the_references_are_beyond_reproach(folder):
    program = PYTHON.build(read_upload(folder, [".py"]).files, (), {})
    style = PYTHON.review(program, ())
    assert {credit for credit, _ in style.documented} == {1}
    assert style.breaches == {"naming": [], "indentation": [], "imports": []}
    assert not [each for owner in program.classes for member in owner.members for each in member.suspicions]


@pytest.mark.parametrize(
    ("declared", "name", "whole"),
    [
        ("public int howManyColour(Colour c)", "how_many_colour", "how_many_colour(self, c: Colour) -> int"),
        ("public Player(List<Card> myHand)", "__init__", "__init__(self, my_hand: list[Card])"),
        ("public String toString()", "__str__", "__str__(self) -> str"),
        ("boolean equals(Object other)", "__eq__", "__eq__(self, other: object) -> bool"),
        ("static void parseURL(char[] from)", "parse_url", "parse_url(from_: list[str])"),
        ("private|protected Card? topCard", "_top_card", "_top_card: Card | None"),
        ("public static final int MAX_SIZE", "MAX_SIZE", "MAX_SIZE: int"),
    ],
)
def test_spelling(declared, name, whole):
    assert PYTHON.spell(parse_signature(declared)) == (name, whole)
