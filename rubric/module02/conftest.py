import pytest

from evenhand.checks import Fault

from .cards import plain, poker, uno, value_of


@pytest.fixture(scope="session")
def kinds(work):
    """Two kinds of card that can be made, so that a fault in one subclass is not charged to Card."""
    sound, doubtful, faults = [], [], []
    for kind in poker, uno, plain:
        try:
            card = kind(work, 7)
            doubtful.append(kind)
            if value_of(card, 7) == 7:
                sound.append(kind)
        except Fault as fault:
            faults.append(fault)
    if not doubtful:
        raise faults[0]
    return (sound or doubtful)[:2]
