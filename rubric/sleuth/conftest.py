from itertools import product

import pytest

from evenhand.checks import Fault, Status, answers, works


@pytest.fixture(scope="session")
def pack(work):
    """The colour, shape and number of each card that can be made. One that is refused is charged to card.getters."""
    cards = list(product(work.Colour, work.Shape, range(1, 5)))
    if works(list, answers(work.Card, cards)):
        return cards
    made, refusals = [], []
    for card in cards:
        try:
            work.Card(*card)
            made.append(card)
        except Fault as fault:
            if fault.status is not Status.EXCEPTION and not made:
                raise
            refusals.append(fault)
    if len(made) < 3:
        raise refusals[0]
    return made
