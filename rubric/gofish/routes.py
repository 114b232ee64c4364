"""The ways to read a deck's cards. Checks take whichever works, so that one faulty method fails no other."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, fields, linked

from .cards import Face

Route = Callable[[Any, Snapshot], list[Face]]  # from a deck and its fields to its cards

FULL = 52


def face_of(card: Snapshot) -> Face:
    """A card's rank and suit, from its fields. What is no number or text is None."""
    rank, suit = (part if isinstance(part, int | str) else None for part in (card["rank"], card["suit"]))
    return rank, suit


def _by_links(field: str, deck: Any, inside: Snapshot) -> list[Face]:
    return [face_of(card) for card in linked(inside[field])]


def _by_list(field: str, deck: Any, inside: Snapshot) -> list[Face]:
    cards = inside[field] if isinstance(inside[field], list) else []
    return [face_of(card) for card in cards if isinstance(card, Snapshot)]


def _by_index(deck: Any, inside: Snapshot) -> list[Face]:
    cards = [deck.get(index) for index in range(min(deck.getSize(), 2 * FULL))]
    return [(card.getRank(), card.getSuit()) for card in cards]


def best_route(work: Work) -> tuple[Route, list[Face]]:
    """The route that finds most cards in a new deck, and those cards."""
    deck = work.Deck()
    inside = fields(deck)
    routes: list[Route] = [
        *(partial(_by_links, field) for field, value in inside.fields.items() if isinstance(value, Snapshot)),
        *(partial(_by_list, field) for field, value in inside.fields.items() if isinstance(value, list)),
        _by_index,
    ]
    readings, faults = [], []
    for route in routes:
        try:
            faces = route(deck, inside)
        except Fault as fault:
            faults.append(fault)
            continue
        if faces and not any(None in face for face in faces):
            if len(faces) == FULL:
                return route, faces
            readings.append((route, faces))
    if faults and not readings:
        raise faults[0]
    return max(readings, key=lambda reading: len(reading[1]), default=(_by_index, []))
