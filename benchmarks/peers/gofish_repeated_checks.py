"""The same checks, but with as many repeats as Evenhand's suite has: 64 runs of main, and 146 shuffles."""

import pytest
from gofish_checks import *  # noqa: F403
from gofish_checks import holding, main_output, names


@pytest.mark.parametrize("count", [52, 5])
def test_shuffle(count):
    deck = holding(count)
    before = names(deck)
    for _ in range(73):
        deck.shuffle()
    assert sorted(names(deck)) == sorted(before)


def test_main_decks(capsys):
    for _ in range(62):  # the other two checks of main run it once each
        assert main_output(capsys).count("7h") >= 2
