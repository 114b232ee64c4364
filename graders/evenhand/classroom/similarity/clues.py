"""What two submissions share, besides code, that hardly anybody else has: wrong answers, wording and spelling."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from evenhand.classroom.similarity.work import WrongAnswer, digest
from evenhand.languages.similarity import Lexemes

ANSWER, SPELLING, COMMENT, STRING = KINDS = ("Wrong answer", "Spelling", "Comment", "String")

_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")
_SHORTEST_WORD = 6  # among shorter words, too many real ones are a letter apart
_SHORTEST_PHRASE = 3  # words
_RARE_SHARE = 0.02
_MOST_OF_A_KIND = 5

Place = tuple[str, int]  # a file and a line


class Trait(NamedTuple):
    """Something in one submission that another may have too."""

    kind: str
    text: str
    place: Place | None


class Clue(NamedTuple):
    """A rare trait that both submissions of a pair have."""

    kind: str
    text: str
    remark: str
    holders: int
    places: tuple[Place | None, Place | None]


def find_traits(wrong_answers: Iterable[WrongAnswer], files: Mapping[str, Lexemes]) -> dict[str, Trait]:
    """Each trait by a key that is equal across submissions. A word's key is the word itself."""
    traits = {}
    for wrong in wrong_answers:
        place = (wrong.file, wrong.line) if wrong.file and wrong.line else None
        traits[f"#{digest(wrong.check, wrong.answer)}"] = Trait(ANSWER, f"{wrong.title}: {wrong.answer}", place)
    for path, file in files.items():
        names = [(line, name) for name, line in file.names.items()]
        for kind, texts in (COMMENT, file.comments), (STRING, file.strings), (SPELLING, names):
            for line, text in texts:
                words = _words(text)
                if kind != SPELLING and len(words) >= _SHORTEST_PHRASE:
                    traits.setdefault(f"#{digest(words)}", Trait(kind, text.strip(" \t/*#\"'"), (path, line)))
                for word in words:
                    if len(word) >= _SHORTEST_WORD and word not in traits:
                        traits[word] = Trait(SPELLING, word, (path, line))
    return traits


class Census:
    """How many submissions of the class have each trait."""

    def __init__(self, traits: Sequence[Iterable[str]], given: Iterable[str]) -> None:
        self.size = len(traits)
        self._counts = Counter(key for held in traits for key in held)
        given_words = _words(" ".join(given))
        self._given = f" {' '.join(given_words)} "
        common = [key for key, count in self._counts.items() if count > 1 and not key.startswith("#")]
        self._vocabulary = sorted({*common, *given_words})
        self._remark = cache(self._find_remark)  # the pairs of a cluster share most of their traits

    def clues(self, a: Mapping[str, Trait], b: Mapping[str, Trait], cluster: Counter[str]) -> list[Clue]:
        """The rarest clues of each kind. Holders in the pair's own `cluster` do not make a trait common."""
        found = []
        for key, trait in a.items():
            holders = self._counts[key]
            is_rare = key in b and holders - cluster[key] <= self.size * _RARE_SHARE
            if is_rare and (remark := self._remark(trait.kind, trait.text)) is not None:
                found.append(Clue(trait.kind, trait.text, remark, holders, (trait.place, b[key].place)))
        found.sort(key=lambda clue: (clue.holders, -len(clue.text)))
        return [clue for kind in KINDS for clue in [one for one in found if one.kind == kind][:_MOST_OF_A_KIND]]

    def _find_remark(self, kind: str, text: str) -> str | None:
        """What to say beside a trait. None if it is no clue: it is from the task, or a word spelt as usual."""
        if kind != ANSWER and f" {' '.join(_words(text))} " in self._given:
            return None
        if kind != SPELLING:
            return ""
        usual = self._usual_spelling(text)
        return f"elsewhere “{usual}”" if usual else None

    def _usual_spelling(self, word: str) -> str:
        """A word one slip away that the task or more of the class uses. Another ending is grammar, not a slip."""
        for near, _, _ in process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1):
            is_usual = self._counts[near] > self._counts[word] or f" {near} " in self._given
            if is_usual and near[0] == word[0] and word[:-1] not in (near, near[:-1]) and near[:-1] != word:
                return near
        return ""


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))
