"""Every check reads all of main's runs, so a fault that shows only now and then always costs the same."""

import re
from difflib import SequenceMatcher
from itertools import pairwise, product

import pytest

from evenhand.checks import criterion, hint

from .cards import DRAWING, VALUES, poker, uno
from .replay import Replay
from .transcript import DECK_SIZE, Reader

A_PLAY = re.compile(rf"^\s*((I just played|AND THE WINNER IS|Playing).*CARD|{DRAWING})\s*$", re.MULTILINE)


@pytest.fixture(scope="session")
def reader(work):
    return Reader(work)


@pytest.fixture(scope="session")
def replay(work):
    return Replay(work)


def fail_on_list(game, message, expected):
    game.run.fail(message, expected=expected, actual=f"[{', '.join(shown.text for shown in game.deck)}]")


@criterion("main.deck")
def test_ten_of_each(reader):
    """main prints one list of 10 Uno cards and 10 poker cards."""
    for game in reader.games():
        kinds = [{card.kind for card in shown.cards} for shown in game.deck]
        unos, pokers = kinds.count({uno}), kinds.count({poker})
        if len(kinds) != DECK_SIZE or max(unos, pokers) > 10:
            actual = f"{unos} Uno cards and {pokers} poker cards"
            game.run.fail("The list holds the wrong cards.", expected="10 Uno cards and 10 poker cards", actual=actual)


@criterion("main.deck")
def test_values(reader):
    """Every card in the list has a value from 1 to 12."""
    for game in reader.games():
        for shown in game.deck:
            if not any(card.value in VALUES for card in shown.cards):
                with hint("Look up whether each end of your random range is included."):
                    game.run.fail("A value is out of range.", expected="a value from 1 to 12", actual=shown.text)


def has_one_value(game, *kinds):
    """Whether the list shows several cards of these kinds, and all with the same value."""
    values = [card.value for shown in game.deck for card in shown.cards if card.kind in kinds]
    return len(values) >= 5 and len(set(values)) == 1


@criterion("main.random")
def test_everything_occurs(work, reader):
    """Each card has a random value, and over many runs every value, color and suit occurs."""
    # Ten cards share a value once in 5 billion runs. That has to happen on every run, or else to all twenty.
    games = list(reader.games())
    is_always_alike = any(all(has_one_value(game, kind) for game in games) for kind in (uno, poker))
    for game in games:
        if is_always_alike or (len(game.deck) == DECK_SIZE and has_one_value(game, uno, poker)):
            with hint("Each card needs a random value of its own. Is the value drawn inside your loop?"):
                fail_on_list(game, "The cards share one value.", "a random value on each")
    # In 30 runs, right work misses something with a chance below 24 * (11/12) ** 300 + 8 * (3/4) ** 300, or 2e-10.
    unseen = {f"{kind.name} {value}" for kind, value in product((uno, poker), VALUES)} | {*work.Color, *work.Suit}
    for game in reader.games(least=30):
        for card in (card for shown in game.deck for card in shown.cards):
            unseen -= {f"{card.kind.name} {card.value}", card.option}
        if not unseen:
            return
    with hint("Is each option in your list, and can your random range reach both of its ends?"):
        expected = "every color and suit, and every value on both kinds of card"
        game.run.fail("Some cards never come up.", expected=expected, actual=f"never {', '.join(sorted(unseen))}")


def looks_shuffled(deck):
    cards = [shown.cards[0] for shown in deck if shown.cards]
    changes = sum(one.kind != other.kind for one, other in pairwise(cards))
    if changes in (1, len(deck) - 1):  # as built, in two halves or by turns; or sorted by text
        return False
    values = [card.value for card in cards]
    return len(set(values)) == 1 or sorted(values) not in (values, values[::-1])


@criterion("main.shuffle")
def test_shuffled(reader):
    """The printed list is shuffled."""
    # A shuffled list looks orderly once in 46,000 runs. That has to happen on every run, and there are at least two.
    games = list(reader.games())
    if not any(looks_shuffled(deck) for game in games for deck in game.lists):
        fail_on_list(games[0], "The list is as it was built, or sorted.", "cards in a random order")


def in_turn(deck):
    """Each card on the one before it, and the first on itself."""
    return list(zip(deck, [deck[0], *deck], strict=False))


def lines_of(plays, replay):
    return "\n".join(replay.by_the_student(*play)[0] for play in plays).splitlines()


def sorted_loops(deck, replay):
    """The ways in which a loop may go through the sorted cards. Whether it is the right one is for main.play to say."""
    for order in replay.sorted_orders(deck):
        yield in_turn(order)[2:-1]
        yield [(card, card) for card in order[1:-1]]
        yield [(card, order[0]) for card in order[1:-1]]
        yield list(pairwise(order[:-1]))


@criterion("main.sort")
def test_sorted(reader, replay):
    """The cards are played in sorted order."""
    for run, _, deck in reader.games():
        if next(replay.leftovers(run, sorted_loops(deck, replay)), None) is None:
            expected = lines_of(in_turn(next(replay.sorted_orders(deck))), replay)
            run.fail("These are not the plays of the sorted list.", expected=expected, actual=run.lines)


def right_loops(deck, replay):
    """The loops that are accepted. Whether the list was sorted first is for main.sort to say."""
    for order in replay.sorted_orders(deck):
        yield in_turn(order)
        yield [(card, card) for card in order[:2]] + in_turn(order)[2:]  # as in the task's sample
    yield in_turn(deck)


def has_slot_numbers(text):
    return set(re.findall(r"\d+", text)) >= set(map(str, range(2, DECK_SIZE - 1)))


@criterion("main.play")
def test_plays(reader, replay):
    """Each card is played on the one before it, and the first on itself, with no slot numbers."""
    for run, _, deck in reader.games():
        leftovers = (reader.a_card.sub("CARD", text) for text in replay.leftovers(run, right_loops(deck, replay)))
        if any(not A_PLAY.search(text) and not has_slot_numbers(text) for text in leftovers):
            continue
        if has_slot_numbers(reader.a_card.sub("CARD", run.text)):
            with hint("Slot numbers help while you test. The task asks you to take them out again."):
                run.fail("The plays are numbered.", expected="the plays alone", actual="\n".join(run.lines[:6]))
        accepted = [lines_of(plays, replay) for plays in right_loops(deck, replay)]
        nearest = max(accepted, key=lambda lines: SequenceMatcher(None, lines, run.lines).ratio())
        run.fail("These are not the 20 plays of the list.", expected=nearest, actual=run.lines)
