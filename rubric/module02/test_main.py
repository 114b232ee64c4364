"""Every check reads all of main's runs, so a fault that shows only now and then always costs the same."""

import re
from difflib import SequenceMatcher
from itertools import pairwise, product

import pytest

from evenhand.checks import criterion, hint, runs

from .cards import DRAWING, MESSAGES, VALUES
from .replay import Replay, in_turn
from .transcript import DECK_SIZE, KINDS, Reader

A_PLAY = re.compile(rf"({MESSAGES}|Playing).*CARD|{DRAWING}")


@pytest.fixture(scope="session")
def reader(work):
    return Reader(work)


@pytest.fixture(scope="session")
def replay(work):
    return Replay(work)


def games(work, reader):
    return [reader.read(run) for run in runs(work.Module02, least=2)]


@criterion("main.deck")
def test_ten_of_each(work, reader):
    """main prints one list of 10 Uno cards and 10 poker cards."""
    for game in games(work, reader):
        kinds = [{card.kind for card in shown.cards} for shown in game.deck]
        unos, pokers = kinds.count({"UnoCard"}), kinds.count({"PokerCard"})
        if len(kinds) != DECK_SIZE or max(unos, pokers) > 10:
            actual = f"{unos} Uno cards and {pokers} poker cards"
            game.run.fail("The list holds the wrong cards.", expected="10 Uno cards and 10 poker cards", actual=actual)


@criterion("main.deck")
def test_values(work, reader):
    """Every card in the list has a value from 1 to 12."""
    for game in games(work, reader):
        for shown in game.deck:
            if not any(card.value in VALUES for card in shown.cards):
                with hint("Look up whether each end of your random range is included."):
                    game.run.fail("A value is out of range.", expected="a value from 1 to 12", actual=shown.text)


def has_one_value(deck, kinds):
    """Whether the list shows several cards of these kinds, and all with the same value."""
    cards = [card for shown in deck for card in shown.cards if card.kind in kinds]
    return len(cards) >= 5 and len({card.value for card in cards}) == 1


def expect_values_to_vary(played):
    """Ten cards share a value once in 5 billion runs. That has to happen on every run, or else to all twenty."""
    alike = [game for game in played if len(game.deck) == DECK_SIZE and has_one_value(game.deck, KINDS)]
    if any(all(has_one_value(game.deck, [kind]) for game in played) for kind in KINDS):
        alike = played
    if alike:
        with hint("Each card needs a random value of its own. Is the value drawn inside your loop?"):
            alike[0].run.fail("The cards share one value.", expected="a random value on each", actual=alike[0].listed)


@criterion("main.random")
def test_everything_occurs(work, reader):
    """Each card has a random value, and over many runs every value, color and suit occurs."""
    expect_values_to_vary(games(work, reader))
    unseen = {f"{kind} {value}" for kind, value in product(KINDS, VALUES)} | {*work.Color, *work.Suit}
    # In 30 runs, right work misses something with a chance below 24 * (11/12) ** 300 + 8 * (3/4) ** 300, or 2e-10.
    for run in runs(work.Module02, least=30):
        for shown in reader.read(run).deck:
            unseen -= {part for card in shown.cards for part in (f"{card.kind} {card.value}", card.option)}
        if not unseen:
            return
    with hint("Is each option in your list, and can your random range reach both of its ends?"):
        expected = "every color and suit, and every value on both kinds of card"
        run.fail("Some cards never come up.", expected=expected, actual=f"never {', '.join(sorted(unseen))}")


def looks_shuffled(deck):
    cards = [shown.cards[0] for shown in deck if shown.cards]
    changes = sum(one.kind != other.kind for one, other in pairwise(cards))
    if changes in (1, len(deck) - 1):  # as built, in two halves or by turns; or sorted by text
        return False
    values = [card.value for card in cards]
    return len(set(values)) == 1 or sorted(values) not in (values, values[::-1])


@criterion("main.shuffle")
def test_shuffled(work, reader):
    """The printed list is shuffled."""
    # A shuffled list looks orderly once in 46,000 runs. That has to happen on every run, and there are at least two.
    played = games(work, reader)
    if not any(looks_shuffled(deck) for game in played for deck in game.lists):
        game = played[0]
        game.run.fail("The list is as it was built, or sorted.", expected="cards in a random order", actual=game.listed)


def pairings(order):
    """The ways in which a loop may go through the cards. Whether it is the right one is for main.play to say."""
    right = in_turn(order)
    yield right[2:-1]
    yield [(card, card) for card in order][1:-1]
    yield [(card, order[0]) for card in order][1:-1]
    yield [(top, card) for card, top in right][1:-1]


@criterion("main.sort")
def test_sorted(work, reader, replay):
    """The cards are played in sorted order."""
    for game in games(work, reader):
        loops = (plays for order in replay.sorted_orders(game.deck) for plays in pairings(order))
        if not game.lines or all(replay.left_over(game.lines, plays, whole_lines=False) is None for plays in loops):
            expected = replay.expected(in_turn(next(replay.sorted_orders(game.deck))))
            game.run.fail("These are not the plays of the sorted list.", expected=expected, actual=game.lines)


def right_plays(deck, replay):
    """The plays that are accepted. Whether the list was sorted first is for main.sort to say."""
    for order in replay.sorted_orders(deck):
        yield in_turn(order)
        yield [(card, card) for card in order[:2]] + in_turn(order)[2:]  # as in the task's sample
    yield in_turn(deck)


def has_slot_numbers(lines, reader):
    """Whether the lines count through the list, apart from the values on their cards."""
    numbers = re.findall(r"\d+", reader.card_pattern.sub("", " ".join(lines)))
    return all(str(slot) in numbers for slot in range(2, DECK_SIZE - 1))


def has_a_play(lines, reader):
    return any(A_PLAY.fullmatch(reader.card_pattern.sub("CARD", line)) for line in lines)


@criterion("main.play")
def test_plays(work, reader, replay):
    """Each card is played on the one before it, and the first on itself, with no slot numbers."""
    for game in games(work, reader):
        found = (replay.left_over(game.lines, plays, whole_lines=True) for plays in right_plays(game.deck, replay))
        other_lines = next((lines for lines in found if lines is not None), None)
        if has_slot_numbers(game.lines if other_lines is None else other_lines, reader):
            with hint("Slot numbers help while you test. The task asks you to take them out again."):
                game.run.fail("The plays are numbered.", expected="the plays alone", actual="\n".join(game.lines[:6]))
        if not game.lines or other_lines is None or has_a_play(other_lines, reader):
            accepted = [replay.expected(plays) for plays in right_plays(game.deck, replay)]
            nearest = max(accepted, key=lambda lines: SequenceMatcher(None, lines, game.lines).ratio())
            game.run.fail("These are not the 20 plays of the list.", expected=nearest, actual=game.lines)
