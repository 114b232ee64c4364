"""Finds people in a gradebook, by id, by name and by group."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from evenhand.classroom.gradebook.sheets import Person
from evenhand.classroom.tables import plain, plain_id


class Directory:
    """An index of the gradebook's people. Each method returns all who fit."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._by_own_id: dict[str, list[Person]] = defaultdict(list)
        self._by_other_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            for index, keys in (
                (self._by_own_id, {plain_id(person.id)}),
                (self._by_other_id, set(map(plain_id, person.other_ids))),
                (self._by_name, spellings(person.name)),
            ):
                for key in filter(None, keys):
                    index[key].append(person)

    def with_own_id(self, text: str) -> list[Person]:
        return self._by_own_id.get(plain_id(text), [])

    def with_other_id(self, text: str) -> list[Person]:
        return self._by_other_id.get(plain_id(text), [])

    def named(self, name: str) -> list[Person]:
        return distinct(person for key in spellings(name) for person in self._by_name.get(key, []))


def distinct(people: Iterable[Person]) -> list[Person]:
    """Each person once, in the gradebook's order."""
    by_line = {person.row.line: person for person in people}
    return [by_line[line] for line in sorted(by_line)]


def name_words(name: str) -> list[str]:
    """A name's words, without case, accents or punctuation."""
    decomposed = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in decomposed).split()


def spellings(name: str) -> set[str]:
    """Forms that "Ada Byron", "Byron, Ada" and Canvas's "byronada" share."""
    words = name_words(name)
    return {"".join(words), " ".join(sorted(words)), "".join(words[-1:] + words[:-1])} - {""}


def groups_called(name: str, groups: Mapping[str, Sequence[Person]]) -> list[str]:
    """The groups that a download may call `name`: those with the closest spelling that any has."""
    for key in (_as_file_name, _letters, _unaccented):
        if key(name) and (found := [group for group in groups if key(group) == key(name)]):
            return found
    return []


def _as_file_name(name: str) -> str:
    """What is left of a name in any download: an underscore may be a space, and some characters are dropped."""
    return " ".join(re.sub(r"""[&<>"`|':\\/?*]""", "", unicodedata.normalize("NFC", name)).replace("_", " ").split())


def _letters(name: str) -> str:
    return plain(unicodedata.normalize("NFC", name))


def _unaccented(name: str) -> str:
    return "".join(name_words(name))
