from itertools import product

import pytest

from evenhand.checks import Fault, Status


@pytest.fixture(scope="session")
def pack(work):
    """The colour, shape and number of each card that can be made. One that is refused is charged to card.getters."""
    made, refusals = [], []
    for colour, shape, number in product(work.Colour, work.Shape, range(1, 5)):
        try:
            work.Card(colour, shape, number)
            made.append((colour, shape, number))
        except Fault as fault:
            if fault.status is not Status.EXCEPTION and not made:
                raise
            refusals.append(fault)
    if len(made) < 3:
        raise refusals[0]
    return made
