"""The hints about beginners' slips."""

import pytest

from languages.python.programs import build, class_named


def hints(body, card="class Card: pass"):
    player = "".join(f"    {line}\n" for line in body.split("\n"))
    members = class_named(build(f"{card}\nclass Player:\n{player}"), "Player").members
    return [finding.message for member in members for finding in member.suspicions]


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
        "_all = []\ndef __init__(self): Player._all.append(self)",
        "def get(self):\n    size = self._size\n    return size",
        "def sign(self):\n    n=-1\n    return n",
    ],
)
def test_sound_code_gets_no_hint(body):
    assert hints(body, "class Card:\n    def __eq__(self, other): pass") == []
