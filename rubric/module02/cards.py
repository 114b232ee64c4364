"""The student's kinds of card, and what the task says that a play prints."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from evenhand.checks import Fault, Option, Work, answers, fields, like, printed

VALUES = range(1, 13)
DRAWING = "Drawing 1"
TIE = like("IT'S A TIE!!", r"(?i)(?!.*(I just played|AND THE WINNER IS)).+")


class Kind(NamedTuple):
    """A class of card. Call it to make a card whose color or suit does not matter."""

    name: str
    choice: str | None = None

    def __call__(self, work: Work, value: int) -> Any:
        return self.of_each(work, [value])[value]

    def of_each(self, work: Work, values: Iterable[int] = VALUES) -> dict[int, Any]:
        cases = [(value, *self.options(work)[:1]) for value in values]
        return {case[0]: card for case, card in answers(getattr(work, self.name), cases)}

    def options(self, work: Work) -> list[Option]:
        return list(getattr(work, self.choice)) if self.choice else []


uno, poker, plain = Kind("UnoCard", "Color"), Kind("PokerCard", "Suit"), Kind("Card")


def value_of(card: Any, expected: int) -> Any:
    """A card's value, read from its field where the getter is at fault."""
    return expected if fields(card)["value"] == expected else card.getValue()


def ending_in(option: Option, spellings: Iterable[str]) -> like:
    """Text that ends with one of these spellings, as a word of its own."""
    pattern = rf"(?is).*(?<![^\W\d])(?<!\.)({'|'.join(map(re.escape, spellings))})\uFE0F?\s*"
    return like(f"text that ends with {option.spellings[0]}", pattern)


def just_played(text: str) -> list[str]:
    """The task's text and its sample differ here, and in `winner`. Both pass."""
    return [f"I just played a {text}".strip(), f"I just played {text}".strip()]


def winner(text: str) -> list[str]:
    return [f"AND THE WINNER IS.... {text}".strip(), f"AND THE WINNER IS....{text}".strip()]


def announced(play: Callable[..., None], card: Any, top: Any) -> str:
    """What `play` prints, less the debug lines of the methods that it relies on."""
    if "\n" not in (text := printed(play, card, top)):
        return text
    debugging = set()
    for one, other in (card, top), (top, card):
        for name, *arguments in ["toString"], ["getValue"], ["getColor"], ["equals", other], ["compareTo", other]:
            with suppress(Fault, AttributeError):
                debugging.update(printed(getattr(one, name), *arguments).splitlines())
    return "\n".join(line for line in printed(play, card, top).splitlines() if line not in debugging)
