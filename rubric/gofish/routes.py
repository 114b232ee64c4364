"""The ways to read a deck's cards. Checks take whichever works, so that one faulty method fails no other."""

from itertools import product
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, answers, fields, linked

from .cards import FULL, Face

# The field of Deck that leads to its cards, with the number of dummy cards before them; or None to ask `get` for each.
Route = tuple[str, int] | None


def face_of(card: Snapshot) -> Face:
    """A card's rank and suit, from its fields. What is no number or text is None."""
    rank, suit = card["rank"], card["suit"]
    return (rank if isinstance(rank, int | str) else None), (suit if isinstance(suit, int | str) else None)


def nodes_in(inside: Snapshot, route: Route) -> list[Snapshot]:
    """The cards that a deck's field leads to. `inside` has the deck's fields."""
    if route is None:
        return []
    field, dummies = route
    if isinstance(inside[field], list):
        return [node for node in inside[field] if isinstance(node, Snapshot)]
    return linked(inside[field])[dummies:]


def faces_in(deck: Any, inside: Snapshot, route: Route) -> list[Face]:
    """The cards of a deck, top first."""
    if route:
        return list(map(face_of, nodes_in(inside, route)))
    return [(card.getRank(), card.getSuit()) for _, card in answers(deck.get, range(min(deck.getSize(), 2 * FULL)))]


def best_route(work: Work) -> tuple[Route, list[Face]]:
    """The first route that finds 52 cards in a new deck, or else the one that finds most; and those cards."""
    deck = work.Deck()
    inside, found, faults = fields(deck), {}, []
    links_first = sorted(inside.fields, key=lambda field: isinstance(inside[field], list))
    dummies = (0, 1) if inside["size"] == FULL else (0,)  # of 53 linked cards, a deck may count only 52
    for route in *product(links_first, dummies), None:
        try:
            faces = faces_in(deck, inside, route)
            is_empty_link = route is not None and inside[route[0]] is None
            if is_empty_link or (faces and not any(None in face for face in faces)):
                found[route] = faces
                if len(faces) == FULL:
                    return route, faces
        except Fault as fault:
            faults.append(fault)
    if faults and not found:
        raise faults[0]
    return max(found.items(), key=lambda reading: len(reading[1]), default=(None, []))
