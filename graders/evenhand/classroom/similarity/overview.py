"""What a comparison found, as the class page and the review desk show it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evenhand.reports.wording import count


class PairMember(BaseModel):
    """One side of a pair."""

    key: str
    name: str
    is_outside: bool = False


class Pair(BaseModel):
    """Two submissions that stand out."""

    a: PairMember
    b: PairMember
    score: float
    page: str = ""  # relative to the output folder; a long list has pages for its first pairs only
    clues: list[str] = []  # their kinds

    def other(self, key: str) -> PairMember:
        return self.b if self.a.key == key else self.a


class Cluster(BaseModel):
    """Submissions that are linked by pairs, the most alike first."""

    pairs: list[Pair]

    @property
    def people(self) -> list[PairMember]:
        return list({person.key: person for pair in self.pairs for person in (pair.a, pair.b)}.values())


class Baseline(BaseModel):
    """What is usual among the submissions in one language."""

    language: str
    size: int
    typical: float
    majority: int = 0  # how many are nearly the same, where that is most of them


class Overview(BaseModel):
    """The outcome of one comparison."""

    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: Literal[1] = Field(default=1, alias="schema")
    clusters: list[Cluster] = []
    baselines: list[Baseline] = []
    left_out: list[str] = []  # the names of those who have no code to compare
    failure: str = ""  # why there is no comparison

    @property
    def pairs(self) -> list[Pair]:
        return [pair for cluster in self.clusters for pair in cluster.pairs]

    @property
    def pages(self) -> set[str]:
        return {pair.page for pair in self.pairs if pair.page}

    def pairs_of(self, key: str) -> list[Pair]:
        return [pair for pair in self.pairs if key in (pair.a.key, pair.b.key)]

    @property
    def headline(self) -> str:
        if self.failure:
            return f"The submissions were not compared. {self.failure}"
        if not self.baselines:
            return "There are no two submissions in one language to compare."
        if not self.clusters and any(baseline.majority for baseline in self.baselines):
            return "No pair stands out, because most of this class is nearly the same."
        if not self.clusters:
            return "No pair stands out from this class."
        pairs = sum(len(cluster.pairs) == 1 for cluster in self.clusters)
        numbers = {"pair": pairs, "cluster": len(self.clusters) - pairs}
        found = " and ".join(count(number, noun) for noun, number in numbers.items() if number)
        return f"{found} {'stands' if len(self.clusters) == 1 else 'stand'} out from this class."
