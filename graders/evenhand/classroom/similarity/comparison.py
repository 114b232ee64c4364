"""One comparison of a class: from its authors to similarity.csv and a page for each pair that stands out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

from evenhand.classroom.similarity.cohort import Cohort, find_clusters
from evenhand.classroom.similarity.folder import PairsFolder
from evenhand.classroom.similarity.overview import Cluster, Overview
from evenhand.classroom.similarity.work import Author
from evenhand.classroom.tables import to_csv
from evenhand.languages import SUFFIXES
from evenhand.storage import write_atomically

TABLE = "similarity.csv"
_MOST_PAGES = 100

Given = Callable[[str], Mapping[str, str]]  # the files, by path, that all who write in a language were given


def compare(authors: Sequence[Author], given: Given, folder: PairsFolder, *, every: bool = False) -> Overview:
    """Compare the authors, and write the files. With `every`, the table has every pair."""
    fingerprints = {author.key: folder.fingerprint(author) for author in authors}
    cohorts = []
    for language in SUFFIXES:
        writers = [author for author in authors if fingerprints[author.key].language == language]
        if len({author.team for author in writers}) > 1 and not all(author.is_outside for author in writers):
            own = [fingerprints[author.key] for author in writers]
            cohorts.append(Cohort(language, writers, own, given(language)))
    rows = sorted(_rows(authors, cohorts, every), key=lambda row: -row[2])
    write_atomically(folder.path.parent / TABLE, to_csv([("a", "b", "score", "listed", "a_key", "b_key"), *rows]))
    overview = Overview(
        clusters=list(_clusters(cohorts, folder)),
        baselines=[cohort.baseline for cohort in cohorts],
        left_out=[author.name for author in authors if not fingerprints[author.key].language],
    )
    folder.finish(overview)
    return overview


def _rows(
    authors: Sequence[Author], cohorts: Sequence[Cohort], every: bool
) -> Iterator[tuple[str, str, float, str, str, str]]:
    for cohort in cohorts:
        for match in cohort.matches() if every else cohort.listed:
            a, b = cohort.authors[match.a], cohort.authors[match.b]
            yield a.name, b.name, round(match.score, 4), "yes" if cohort.stands_out(match) else "", a.key, b.key
    if every:
        cohort_of = {author.key: cohort for cohort in cohorts for author in cohort.authors}
        for a, b in combinations(authors, 2):
            is_scored = a.key in cohort_of and cohort_of[a.key] is cohort_of.get(b.key)
            if not is_scored and a.pairs_with(b):
                yield a.name, b.name, 0, "", a.key, b.key


def _clusters(cohorts: Sequence[Cohort], folder: PairsFolder) -> Iterator[Cluster]:
    """The clusters, the closest first. Each gets one page before any gets a second, or a large ring would take all."""
    found = [(cohort, links) for cohort in cohorts for links in find_clusters(cohort.listed)]
    found.sort(key=lambda cluster: -cluster[1][0].score)
    turns = sorted((turn, number) for number, (_, links) in enumerate(found) for turn in range(len(links)))
    pages = Counter(number for _, number in turns[:_MOST_PAGES])
    for number, (cohort, links) in enumerate(found):
        members = {index for match in links for index in (match.a, match.b)}
        traits = Counter(trait for index in members for trait in cohort.fingerprints[index].traits)
        with_pages = [folder.write_page(cohort, match, traits) for match in links[: pages[number]]]
        yield Cluster(pairs=[*with_pages, *map(cohort.pair, links[pages[number] :])])
