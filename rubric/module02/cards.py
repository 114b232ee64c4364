"""Making the student's cards, and what the task says that they print."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from evenhand.checks import Fault, Option, Work, fields, like, printed

VALUES = range(1, 13)
MESSAGES = "I just played|AND THE WINNER IS"
DRAWING = "Drawing 1"
TIE = like("IT'S A TIE!!", rf"(?!.*({MESSAGES})).+", re.IGNORECASE)


def uno(work: Work, value: int) -> Any:
    return work.UnoCard(value, next(iter(work.Color)))


def poker(work: Work, value: int) -> Any:
    return work.PokerCard(value, next(iter(work.Suit)))


def plain(work: Work, value: int) -> Any:
    return work.Card(value)


def value_of(card: Any, expected: int) -> Any:
    """A card's value, read from its field where the getter is at fault."""
    return expected if fields(card)["value"] == expected else card.getValue()


def ending_in(option: Option, spellings: Iterable[str]) -> like:
    """Text that ends with one of these spellings, as a word of its own."""
    endings = "|".join(map(re.escape, spellings))
    return like(
        f"text that ends with {option.spellings[0]}", rf"(?s).*(?<![^\W\d])(?<!\.)({endings})\uFE0F?\s*", re.IGNORECASE
    )


def just_played(text: str) -> list[str]:
    """The task's text and its sample differ here, and in `winner`. Both pass."""
    return [f"I just played a {text}".strip(), f"I just played {text}".strip()]


def winner(text: str) -> list[str]:
    return [f"AND THE WINNER IS.... {text}".strip(), f"AND THE WINNER IS....{text}".strip()]


def playing(text: str) -> str:
    return f"Playing {text}".strip()


def announced(play: Callable[..., None], card: Any, top: Any) -> str:
    """What `play` prints, less the debug lines of the methods that it relies on."""
    lines = printed(play, card, top).splitlines()
    if len(lines) <= 1:
        return "".join(lines)
    debugging = set()
    for one, other in (card, top), (top, card):
        for name, *arguments in ["toString"], ["getValue"], ["getColor"], ["equals", other], ["compareTo", other]:
            with suppress(Fault, AttributeError):
                debugging.update(printed(getattr(one, name), *arguments).splitlines())
    return "\n".join(line for line in printed(play, card, top).splitlines() if line not in debugging)
