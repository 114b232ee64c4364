"""Every check reads all of main's runs, so a fault that shows only now and then always costs the same."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from evenhand.checks import Fault, criterion, names_in, outline, runs, without_addresses

from .transcript import HAND, Transcript

ABOUT_DUPLICATES = re.compile(r"dup|uniq|repea|distinct|twice|differ|cop(y|ies)|doubl|identical", re.IGNORECASE)
A_BOOLEAN = re.compile(r"\b(true|false)\b", re.IGNORECASE)


@pytest.fixture(scope="session")
def transcripts(work, decks, texts, a_card):
    deck, held = decks.full()
    whole = [texts.get(name, name) for name in held]
    deck_text = " ".join(whole)
    with suppress(Fault):
        deck_text = without_addresses(str(deck)).strip()
    shown = a_card.findall(deck_text)
    return [Transcript(run, a_card, whole, deck_text, shown) for run in runs(work.TestDeck)]


@criterion("main.decks")
def test_before(transcripts):
    """main prints the new deck."""
    for each in transcripts:
        if not each.count:
            each.run.lacks("the whole deck")


@criterion("main.decks")
def test_after(transcripts, texts):
    """main shuffles the deck and prints it again."""
    for each in transcripts:
        if each.count < 2:
            each.run.lacks("the whole deck a second time, after shuffling")
    # A shuffle changes nothing less than once in 100,000, and there are at least two runs.
    orders = [{tuple(each.cards_in(listing)) for listing in each.listings} for each in transcripts]
    if all(len(each) == 1 for each in orders) and len(set(texts.values())) > 1:
        transcripts[0].run.fail("The deck is not shuffled.", expected="two orders", actual="the same order twice")


def mentions(transcript, number):
    return re.search(rf"(?<!\d){number}(?!\d)", transcript.words)


@criterion("main.reports")
def test_size(transcripts, decks):
    """main prints the size of the full deck."""
    size = len(decks.full()[1])
    for each in transcripts:
        if not mentions(each, size):
            each.run.lacks(f"the size, {size}")


@cache  # apart from the cards, most runs read the same
def count_reports(words):
    lines = words.splitlines()
    return max(sum(bool(pattern.search(line)) for line in lines) for pattern in (ABOUT_DUPLICATES, A_BOOLEAN))


def says_something_twice(transcript):
    lines = Counter(line for line in transcript.words.splitlines() if re.fullmatch(r"\D*[^\W\d]{2}\D*", line))
    return 2 in lines.values() or 3 in lines.values()


@criterion("main.reports")
def test_duplicates(work, transcripts):
    """main says whether there are duplicates, before and after shuffling."""
    asks = False
    with suppress(Fault):
        asks = outline(work.Deck, "containsDuplicates").name in names_in(work.TestDeck)
    for each in transcripts:
        reports = count_reports(each.words)
        if reports < 2 and not (asks and not reports and says_something_twice(each)):
            each.run.lacks("whether there are duplicates, both before and after shuffling")


def deals_from_the_top(transcript):
    hands = [(each, Counter(transcript.cards_in(each))) for each in transcript.hands()]
    if not transcript.is_faithful:
        return len(hands) > 1
    last_start = {frozenset(cards.items()): each.start for each, cards in hands}
    tops = [(each.stop, Counter(transcript.cards_in(each)[: 2 * HAND])) for each in transcript.listings]
    return any(
        stop <= one.start and cards <= top and last_start.get(frozenset((top - cards).items()), -1) > one.start
        for one, cards in hands
        for stop, top in tops
    )


@criterion("main.hands")
def test_hands(transcripts):
    """main deals two hands of seven cards from the top of the shuffled deck, and prints them."""
    for each in transcripts:
        if not deals_from_the_top(each):
            each.run.lacks("two hands of 7 cards, which together are the top 14 of the shuffled deck", of_objects=True)


@criterion("main.hands")
def test_size_after(transcripts, decks):
    """main prints the size of the deck after dealing."""
    size = len(decks.full()[1]) - 2 * HAND
    for each in transcripts:
        if not mentions(each, size):
            each.run.lacks(f"the size after dealing, {size}")
