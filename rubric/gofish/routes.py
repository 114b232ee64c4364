"""The ways to read a deck's cards. Checks take whichever works, so that one faulty method fails no other."""

from typing import Any

from evenhand.checks import Fault, Snapshot, Work, fields, linked

from .cards import FULL, Face

Route = str | None  # the field of Deck that leads to its cards, or None to ask `get` for each


def face_of(card: Snapshot) -> Face:
    """A card's rank and suit, from its fields. What is no number or text is None."""
    rank, suit = (part if isinstance(part, int | str) else None for part in (card["rank"], card["suit"]))
    return rank, suit


def faces_in(deck: Any, inside: Snapshot, route: Route) -> list[Face]:
    """The cards of a deck, top first. `inside` has its fields."""
    if route is None:
        cards = [deck.get(index) for index in range(min(deck.getSize(), 2 * FULL))]
        return [(card.getRank(), card.getSuit()) for card in cards]
    nodes = inside[route] if isinstance(inside[route], list) else linked(inside[route])
    return [face_of(node) for node in nodes if isinstance(node, Snapshot)]


def best_route(work: Work) -> tuple[Route, list[Face]]:
    """The route that finds most cards in a new deck, and those cards."""
    deck = work.Deck()
    inside = fields(deck)
    links_first = sorted(inside.fields, key=lambda field: isinstance(inside[field], list))
    found, faults = {}, []
    for route in *links_first, None:
        try:
            if (faces := faces_in(deck, inside, route)) and not any(None in face for face in faces):
                found[route] = faces
                if len(faces) == FULL:
                    return route, faces
        except Fault as fault:
            faults.append(fault)
    if faults and not found:
        raise faults[0]
    return max(found.items(), key=lambda reading: len(reading[1]), default=(None, []))
