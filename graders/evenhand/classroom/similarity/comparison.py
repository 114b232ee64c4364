"""One comparison of a class: from its authors to similarity.csv and a page for each pair that stands out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

from evenhand.classroom.similarity.cache import Cache, load_cache
from evenhand.classroom.similarity.clues import Census
from evenhand.classroom.similarity.clusters import Match, Ranking, find_clusters
from evenhand.classroom.similarity.fingerprints import Fingerprint, take_fingerprint
from evenhand.classroom.similarity.overview import Baseline, Cluster, Overview, Pair, Person
from evenhand.classroom.similarity.pair_page import pair_clues, render_pair
from evenhand.classroom.similarity.work import Author, Work, digest
from evenhand.classroom.tables import to_csv
from evenhand.languages import SUFFIXES
from evenhand.storage import write_atomically

TABLE = "similarity.csv"
_MOST_PAGES = 100


@dataclass(frozen=True)
class Destination:
    """Where a comparison is written."""

    out: Path
    folder: str  # in `out`, for the pairs' pages and the cache
    list_page: str  # the address in `out` that they link back to


class Cohort:
    """The authors who wrote in one language, compared with each other."""

    def __init__(
        self, language: str, authors: Sequence[Author], fingerprints: Sequence[Fingerprint], given: Mapping[str, str]
    ) -> None:
        self.authors, self.fingerprints, self._given = authors, fingerprints, given
        self.starter = Work(language, {path: text for path, text in given.items() if path.endswith(SUFFIXES[language])})
        self.ranking = ranking = Ranking(authors, fingerprints, take_fingerprint(self.starter) if given else None)
        self.listed = list(filter(ranking.stands_out, ranking.matches()))
        self.baseline = Baseline(
            language=language,
            size=len(authors),
            typical=round(ranking.typical, 2),
            majority=len(ranking.majority),
        )

    @cached_property
    def census(self) -> Census:
        return Census([fingerprint.traits for fingerprint in self.fingerprints], self._given.values())


def compare(
    authors: Sequence[Author], given: Mapping[str, Mapping[str, str]], destination: Destination, *, every: bool = False
) -> Overview:
    """Compare the authors, and write the files. `given` has each language's starter. `every` tables every pair."""
    folder = destination.out / destination.folder
    last, cache = load_cache(folder), Cache()
    for author in authors:
        known = cache.fingerprints.get(author.version) or last.fingerprints.get(author.version)
        cache.fingerprints[author.version] = known or take_fingerprint(author.read())
    cohorts = []
    for language in SUFFIXES:
        writers = [author for author in authors if cache.fingerprints[author.version].language == language]
        if len({author.team for author in writers}) > 1 and not all(author.is_outside for author in writers):
            fingerprints = [cache.fingerprints[author.version] for author in writers]
            cohorts.append(Cohort(language, writers, fingerprints, given.get(language, {})))
    rows = sorted(_rows(authors, cohorts, every), key=lambda row: -row[2])
    write_atomically(destination.out / TABLE, to_csv([("a", "b", "score", "listed", "a_key", "b_key"), *rows]))
    overview = Overview(
        clusters=_Pages(destination, last.pages, cache.pages).write(cohorts),
        baselines=[cohort.baseline for cohort in cohorts],
        left_out=[author.name for author in authors if not cache.fingerprints[author.version].language],
    )
    for page in folder.glob("pair-*.html"):
        if page.name not in cache.pages:
            page.unlink()
    cache.save(folder)
    return overview


def _rows(
    authors: Sequence[Author], cohorts: Sequence[Cohort], every: bool
) -> Iterator[tuple[str, str, float, str, str, str]]:
    for cohort in cohorts:
        for match in cohort.ranking.matches() if every else cohort.listed:
            a, b = cohort.authors[match.a], cohort.authors[match.b]
            yield a.name, b.name, round(match.score, 4), "yes" if cohort.ranking.stands_out(match) else "", a.key, b.key
    if every:
        cohort_of = {author.key: cohort for cohort in cohorts for author in cohort.authors}
        for a, b in combinations(authors, 2):
            is_scored = a.key in cohort_of and cohort_of[a.key] is cohort_of.get(b.key)
            if not is_scored and a.team != b.team and not (a.is_outside and b.is_outside):
                yield a.name, b.name, 0, "", a.key, b.key


@dataclass(frozen=True)
class _Pages:
    """Writes the pages of pairs, but for those that have not changed."""

    destination: Destination
    before: Mapping[str, str]
    now: dict[str, str]

    def write(self, cohorts: Sequence[Cohort]) -> list[Cluster]:
        found = [(cohort, links) for cohort in cohorts for links in find_clusters(cohort.listed)]
        found.sort(key=lambda cluster: -cluster[1][0].score)
        # Every cluster gets a page before any gets a second, so that a large ring does not use them all.
        turns = sorted((turn, number) for number, (_, links) in enumerate(found) for turn in range(len(links)))
        with_page = set(turns[:_MOST_PAGES])
        clusters = []
        for number, (cohort, links) in enumerate(found):
            members = {index for match in links for index in (match.a, match.b)}
            traits = Counter(trait for index in members for trait in cohort.fingerprints[index].traits)
            pairs = [_pair(cohort, match) for match in links]
            for turn, match in enumerate(links):
                if (turn, number) in with_page:
                    self._add_page(pairs[turn], cohort, match, traits)
            clusters.append(Cluster(pairs=pairs))
        return clusters

    def _add_page(self, pair: Pair, cohort: Cohort, match: Match, traits: Mapping[str, int]) -> None:
        works = [cohort.authors[match.a].read(), cohort.authors[match.b].read()]
        clues = pair_clues(works, cohort.census, traits)
        name = f"pair-{digest(pair.a.key, pair.b.key)}.html"
        pair.page, pair.clues = f"{self.destination.folder}/{name}", list(dict.fromkeys(clue.kind for clue in clues))
        self.now[name] = digest(pair, works, cohort.starter, clues, cohort.baseline.typical)
        path = self.destination.out / pair.page
        if self.before.get(name) != self.now[name] or not path.is_file():
            back = f"../{self.destination.list_page}"
            write_atomically(path, render_pair(pair, works, cohort.starter, clues, cohort.baseline, back))


def _pair(cohort: Cohort, match: Match) -> Pair:
    authors = cohort.authors[match.a], cohort.authors[match.b]
    a, b = (Person(key=author.key, name=author.name, is_outside=author.is_outside) for author in authors)
    return Pair(a=a, b=b, score=round(match.score, 2))
