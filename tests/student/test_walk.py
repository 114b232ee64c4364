"""Go Fish from the starter, a method and a slip at a time: each screen has to lead with the right thing."""

import re

import pytest

from commands import ROOT
from student.courses import edit


@pytest.fixture
def screen(run, tmp_path):
    """What `check` says, or another command, with single spaces."""
    return lambda *command: " ".join(run(*(command or ["check"]), cwd=tmp_path / "gofish").out.split())


def copy_solved(name, language, work):
    (work / name).write_text((ROOT / "reference/gofish" / language / name).read_text("utf-8"), "utf-8")
    return work / name


def test_python(run, screen, tmp_path):
    run("start", "gofish", "-l", "python", cwd=tmp_path)
    work = tmp_path / "gofish"
    assert "Next Add the constant SPADES to Card" in screen()

    copy_solved("card.py", "python", work)
    edit(work / "deck.py", 'raise NotImplementedError("Write Deck.__init__")', "size += 1")
    # The crash hides every gap of the deck, and they are still to write.
    crash = r"1 thing to fix, and \d+ to write.*Fix this first.*Your line size \+= 1.*To do.*Deck .*add_to_end"
    assert re.search(crash, screen())

    deck = copy_solved("deck.py", "python", work)
    edit(deck, "return any(card == other for card, other in combinations(self, 2))", "raise NotImplementedError")
    edit(deck, "return top", "return tops")
    # Fewer points wait on the error than on main, which is only unwritten.
    error_first = r"Fix this first \(5 points.*Your line return tops.*Write main.*To do.*contains_duplicates"
    assert re.search(error_first, screen("grade", ".", "-a", "gofish"))


def test_java(run, screen, tmp_path):
    run("start", "gofish", "-l", "java", cwd=tmp_path)
    card = copy_solved("Card.java", "java", tmp_path / "gofish")
    edit(card, "this.suit = suit;", "this.suit = suit")
    assert re.search(r"would score 25 / 100.*Fix this first.*Your line this.suit = suit .*To do.*Deck", screen())

    edit(card, "this.suit = suit", "this.suit = suit;")
    edit(card, "other == null || ", "")
    assert re.search(r"Fix this first.*Your line if \(getClass\(\) != other.getClass\(\)\).*To do", screen())

    copy_solved("Card.java", "java", tmp_path / "gofish")
    edit(card, "int getRank()", "int getRank(int rank)")
    assert re.search(r"Fix this first.*Your getRank takes other parameters.*To do", screen())
