"""Every check reads all of main's runs, so a fault that shows only now and then always costs the same."""

import re
from collections import Counter
from functools import cache

import pytest

from evenhand.checks import criterion, either, fail, hint, outline, reaches, runs, without_addresses

from .transcript import HAND, Transcript

ABOUT_DUPLICATES = re.compile(r"dup|uniq|repea|distinct|twice|differ|cop(y|ies)|doubl|identical", re.IGNORECASE)
A_BOOLEAN = re.compile(r"\b(true|false)\b", re.IGNORECASE)


@pytest.fixture(scope="session")
def transcripts(work, decks, texts):
    deck, held = decks.full()
    card_texts = texts.of(held)
    deck_text = either(lambda: without_addresses(str(deck)).strip(), lambda: " ".join(card_texts))
    return [Transcript(run, texts, card_texts, deck_text) for run in runs(work.TestDeck, least=2)]


@criterion("main.decks")
def test_before(transcripts):
    """main prints the new deck."""
    for transcript in transcripts:
        if not transcript.decks_printed:
            transcript.run.lacks("the whole deck")


@criterion("main.decks")
def test_after(transcripts, texts):
    """main shuffles the deck and prints it again."""
    for transcript in transcripts:
        if transcript.decks_printed < 2:
            transcript.run.lacks("the whole deck a second time, after shuffling")
    # A shuffle changes nothing less than once in 100,000, and there are at least two runs.
    orders = (set(map(tuple, transcript.decks.values())) for transcript in transcripts)
    if all(len(in_one_run) == 1 for in_one_run in orders) and not texts.are_all_alike:
        transcripts[0].run.fail("The deck is not shuffled.", expected="two orders", actual="the same order twice")


def expect_size(transcripts, size, what):
    for transcript in transcripts:
        if not re.search(rf"(?<!\d){size}(?!\d)", without_addresses(transcript.run.text)):
            transcript.run.lacks(f"{what}, {size}")


@criterion("main.reports")
def test_size(transcripts, decks):
    """main prints the size of the full deck."""
    expect_size(transcripts, len(decks.full()[1]), "the size")


@cache  # apart from the cards, most runs read the same
def count_reports(words):
    """How many lines speak of duplicates, or give a bare boolean."""
    lines = words.splitlines()
    return max(sum(bool(pattern.search(line)) for line in lines) for pattern in (ABOUT_DUPLICATES, A_BOOLEAN))


def says_something_twice(transcript):
    """Whether a phrase is repeated, as a report in words that we did not foresee would be: "52 cards, all fine"."""
    phrases = re.split(r"[\n,;(]|\. | - ", transcript.words)
    said = Counter(phrase for phrase in phrases if re.fullmatch(r"\D*[^\W\d]{2}\D*", phrase))
    return 2 in said.values() or 3 in said.values()


@criterion("main.reports")
def test_duplicates(work, transcripts):
    """main says whether there are duplicates, before and after shuffling."""
    for transcript in transcripts:
        reports = count_reports(transcript.words)
        if reports < 2 and (reports or not says_something_twice(transcript)):
            transcript.run.lacks("whether there are duplicates, both before and after shuffling")
    method = outline(work.Deck, "containsDuplicates")
    if method not in reaches(work.TestDeck):
        with hint("The answer has to come from the deck. A method is called only where brackets follow its name."):
            fail(f"main reports on duplicates, but it never calls {method.name}.")


def deals_from_the_top(transcript):
    """Whether the shuffled deck is followed by two hands, which together are its top 14 cards."""
    hands = list(transcript.hands())
    if len(hands) < 2 or not transcript.is_faithful:
        return len(hands) >= 2
    decks = [(start + len(deck), Counter(deck[: 2 * HAND])) for start, deck in transcript.decks.items()]
    decks = [(end, top) for end, top in decks if end <= hands[-1][0]]
    # The first is the new deck, unless it is the only one. Any of the last few may be the shuffled one, since a hand
    # and the rest of the deck read as a whole deck too.
    for end, top in (decks[1:] or decks)[-5:]:
        later = Counter(tuple(sorted(hand)) for start, hand in hands if start >= end)
        for hand in later:
            other = tuple(sorted((top - Counter(hand)).elements()))
            if later[other] >= (2 if other == hand else 1):
                return True
    return False


@criterion("main.hands")
def test_hands(transcripts):
    """main deals two hands of seven cards from the top of the shuffled deck, and prints them."""
    hands = "two hands of 7 cards, which together are the top 14 of the shuffled deck"
    for transcript in transcripts:
        if not deals_from_the_top(transcript):
            with hint("Each hand is an object of its own, and each of its seven cards is dealt from the deck."):
                transcript.run.lacks(hands, of_objects=True)


@criterion("main.hands")
def test_size_after(transcripts, decks):
    """main prints the size of the deck after dealing."""
    expect_size(transcripts, len(decks.full()[1]) - 2 * HAND, "the size after dealing")
