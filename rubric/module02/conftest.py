import pytest

from evenhand.checks import works

from .cards import plain, poker, uno, value_of


@pytest.fixture(scope="session")
def kinds(work):
    """Two kinds of card that can be made, so that a fault in one subclass is not charged to Card."""
    made = [kind for kind in (poker, uno, plain) if works(kind, work, 7)]
    sound = [kind for kind in made if works(lambda card: value_of(card, 7) == 7, kind(work, 7))]
    return (sound or made or [poker])[:2]
