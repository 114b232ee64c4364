"""Docstrings, names, indentation and imports."""

import pytest

from evenhand.intake import read_upload
from languages.python.programs import PYTHON, ROOT, build


def breaches(sources, rule, allowed=()):
    return [breach.line for breach in PYTHON.review(build(sources), allowed).breaches[rule]]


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
    messages = [breach.message for breach in PYTHON.review(build(sources), ()).breaches["imports"]]
    assert messages == ["random is imported, but never used.", "List is imported, but never used."]


@pytest.mark.parametrize("folder", sorted(ROOT.glob("reference/*/python")), ids=lambda folder: folder.parent.name)
def test_the_references_are_beyond_reproach(folder):
    program = PYTHON.build(read_upload(folder, [".py"]).files, (), {})
    style = PYTHON.review(program, ())
    assert {credit for credit, _ in style.documented} == {1}
    assert style.breaches == {"naming": [], "indentation": [], "imports": []}
    assert not [hint for owner in program.classes for member in owner.members for hint in member.suspicions]
