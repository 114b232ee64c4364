"""The folder of a comparison: its pairs' pages, and the fingerprints that make a late student cost little."""

import sys
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evenhand import __version__
from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.cohort import Cohort, ScoredPair
from evenhand.classroom.similarity.fingerprints import Fingerprint, take_fingerprint
from evenhand.classroom.similarity.overview import Overview, Pair
from evenhand.classroom.similarity.pair_page import render_pair
from evenhand.classroom.similarity.work import Author, digest
from evenhand.storage import write_atomically

_CACHE = ".cache.json"
_MAKER = f"{__version__} {sys.version}"  # features are hashes, which another Python may compute otherwise
_MOST_ANALYSES = 50  # in memory at once


class _Cache(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: Literal[1] = Field(default=1, alias="schema")
    maker: str = _MAKER
    fingerprints: dict[str, Fingerprint] = {}  # by the version of the work


class PairsFolder:
    """A folder directly in the output folder. `back` is the address there of the list that its pages link to."""

    def __init__(self, path: Path, back: str) -> None:
        self.path, self._back = path, f"../{back}"
        self._analyse = lru_cache(_MOST_ANALYSES)(lambda author: Analysis(author.read()))
        self._known: dict[str, Fingerprint] = {}
        self._used: dict[str, Fingerprint] = {}
        with suppress(OSError, ValueError):
            cache = _Cache.model_validate_json((path / _CACHE).read_bytes())
            self._known = cache.fingerprints if cache.maker == _MAKER else {}

    def fingerprint(self, author: Author) -> Fingerprint:
        version = author.version or digest(self._analyse(author).work)
        if version not in self._known:
            self._known[version] = take_fingerprint(self._analyse(author))
        return self._used.setdefault(version, self._known[version])

    def write_page(self, cohort: Cohort, match: ScoredPair, cluster_traits: Counter[str]) -> Pair:
        a, b = self._analyse(cohort.authors[match.a]), self._analyse(cohort.authors[match.b])
        pair, clues = cohort.pair(match), cohort.census.clues(a.traits, b.traits, cluster_traits)
        name = f"pair-{digest(pair.a.key, pair.b.key)}.html"
        pair.page, pair.clues = f"{self.path.name}/{name}", list(dict.fromkeys(clue.kind for clue in clues))
        write_atomically(self.path / name, render_pair(pair, a, b, cohort.starter, clues, cohort.baseline, self._back))
        return pair

    def finish(self, overview: Overview) -> None:
        """Remove the pages of pairs that no longer stand out, and store the fingerprints."""
        for page in set(self.path.glob("pair-*.html")) - {self.path.parent / page for page in overview.pages}:
            page.unlink()
        write_atomically(self.path / _CACHE, _Cache(fingerprints=self._used).model_dump_json())
