"""One comparison of a class: from its authors to similarity.csv and a page for each pair that stands out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.cache import load_fingerprints, save_fingerprints
from evenhand.classroom.similarity.clues import Census
from evenhand.classroom.similarity.clusters import Ranking, ScoredPair, find_clusters
from evenhand.classroom.similarity.fingerprints import Fingerprint, take_fingerprint
from evenhand.classroom.similarity.overview import Baseline, Cluster, Overview, Pair, PairMember
from evenhand.classroom.similarity.pair_page import render_pair
from evenhand.classroom.similarity.work import Author, Work, digest
from evenhand.classroom.tables import to_csv
from evenhand.languages import SUFFIXES
from evenhand.storage import write_atomically

TABLE = "similarity.csv"
_MOST_PAGES = 100
_MOST_ANALYSES = 50  # in memory at once

Given = Callable[[str], Mapping[str, str]]  # the files, by path, that all who write in a language were given


class Destination(NamedTuple):
    """Where a comparison is written."""

    out: Path
    folder: str  # in `out`, for the pairs' pages and the cache
    list_page: str  # the address in `out` that they link back to


def compare(authors: Sequence[Author], given: Given, destination: Destination, *, every: bool = False) -> Overview:
    """Compare the authors, and write the files. With `every`, the table has every pair."""
    folder = _Folder(destination)
    fingerprints = {author.key: folder.fingerprint(author) for author in authors}
    cohorts = []
    for language in SUFFIXES:
        writers = [author for author in authors if fingerprints[author.key].language == language]
        if len({author.team for author in writers}) > 1 and not all(author.is_outside for author in writers):
            own = [fingerprints[author.key] for author in writers]
            cohorts.append(_Cohort(language, writers, own, given(language)))
    rows = sorted(_rows(authors, cohorts, every), key=lambda row: -row[2])
    write_atomically(destination.out / TABLE, to_csv([("a", "b", "score", "listed", "a_key", "b_key"), *rows]))
    overview = Overview(
        clusters=list(_clusters(cohorts, folder)),
        baselines=[cohort.baseline for cohort in cohorts],
        left_out=[author.name for author in authors if not fingerprints[author.key].language],
    )
    folder.finish(overview)
    return overview


class _Cohort:
    """The authors who wrote in one language, compared with each other."""

    def __init__(
        self, language: str, authors: Sequence[Author], fingerprints: Sequence[Fingerprint], given: Mapping[str, str]
    ) -> None:
        self.authors, self.fingerprints, self.given = authors, fingerprints, given
        code = {path: text for path, text in given.items() if path.endswith(SUFFIXES[language])}
        self.starter = Analysis(Work(language, code))
        self.ranking = ranking = Ranking(authors, fingerprints, take_fingerprint(self.starter) if given else None)
        self.listed = list(filter(ranking.stands_out, ranking.matches()))
        self.baseline = Baseline(
            language=language, size=len(authors), typical=round(ranking.typical, 2), majority=len(ranking.majority)
        )

    @cached_property
    def census(self) -> Census:
        return Census([fingerprint.traits for fingerprint in self.fingerprints], self.given.values())

    def pair(self, match: ScoredPair) -> Pair:
        authors = self.authors[match.a], self.authors[match.b]
        a, b = (PairMember(key=author.key, name=author.name, is_outside=author.is_outside) for author in authors)
        return Pair(a=a, b=b, score=round(match.score, 2))


class _Folder:
    """The folder of pages and fingerprints. Work that has not changed keeps its fingerprint."""

    def __init__(self, destination: Destination) -> None:
        self._destination, self._path = destination, destination.out / destination.folder
        self._before = load_fingerprints(self._path)
        self._now: dict[str, Fingerprint] = {}
        self._analyse = lru_cache(_MOST_ANALYSES)(lambda author: Analysis(author.read()))

    def fingerprint(self, author: Author) -> Fingerprint:
        version = author.version or digest(self._analyse(author).work)
        known = self._now.get(version) or self._before.get(version)
        self._now[version] = known or take_fingerprint(self._analyse(author))
        return self._now[version]

    def pair_with_page(self, cohort: _Cohort, match: ScoredPair, cluster_traits: Counter[str]) -> Pair:
        a, b = self._analyse(cohort.authors[match.a]), self._analyse(cohort.authors[match.b])
        pair, clues = cohort.pair(match), cohort.census.clues(a.traits, b.traits, cluster_traits)
        name = f"pair-{digest(pair.a.key, pair.b.key)}.html"
        pair.page, pair.clues = f"{self._destination.folder}/{name}", list(dict.fromkeys(clue.kind for clue in clues))
        back = f"../{self._destination.list_page}"
        write_atomically(self._path / name, render_pair(pair, a, b, cohort.starter, clues, cohort.baseline, back))
        return pair

    def finish(self, overview: Overview) -> None:
        """Remove the pages of pairs that no longer stand out, and store the fingerprints."""
        current = {self._destination.out / page for page in overview.pages}
        for page in set(self._path.glob("pair-*.html")) - current:
            page.unlink()
        save_fingerprints(self._path, self._now)


def _rows(
    authors: Sequence[Author], cohorts: Sequence[_Cohort], every: bool
) -> Iterator[tuple[str, str, float, str, str, str]]:
    for cohort in cohorts:
        for match in cohort.ranking.matches() if every else cohort.listed:
            a, b = cohort.authors[match.a], cohort.authors[match.b]
            yield a.name, b.name, round(match.score, 4), "yes" if cohort.ranking.stands_out(match) else "", a.key, b.key
    if every:
        cohort_of = {author.key: cohort for cohort in cohorts for author in cohort.authors}
        for a, b in combinations(authors, 2):
            is_scored = a.key in cohort_of and cohort_of[a.key] is cohort_of.get(b.key)
            if not is_scored and a.pairs_with(b):
                yield a.name, b.name, 0, "", a.key, b.key


def _clusters(cohorts: Sequence[_Cohort], folder: _Folder) -> Iterator[Cluster]:
    """The clusters, the closest first. Each gets one page before any gets a second, or a large ring would take all."""
    found = [(cohort, links) for cohort in cohorts for links in find_clusters(cohort.listed)]
    found.sort(key=lambda cluster: -cluster[1][0].score)
    turns = sorted((turn, number) for number, (_, links) in enumerate(found) for turn in range(len(links)))
    pages = Counter(number for _, number in turns[:_MOST_PAGES])
    for number, (cohort, links) in enumerate(found):
        members = {index for match in links for index in (match.a, match.b)}
        traits = Counter(trait for index in members for trait in cohort.fingerprints[index].traits)
        with_pages = [folder.pair_with_page(cohort, match, traits) for match in links[: pages[number]]]
        yield Cluster(pairs=[*with_pages, *map(cohort.pair, links[pages[number] :])])
