"""Counting the verdicts on one reference's mutants, and reporting them to the author."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from evenhand.authoring.claims import Claim, place_in_course
from evenhand.authoring.mutation import harmless
from evenhand.authoring.mutation.plan import NamedMutant
from evenhand.authoring.mutation.run import Fate, Verdict
from evenhand.languages import language_named
from evenhand.rubric.course import Assignment


@dataclass(frozen=True)
class Tally:
    """The verdicts on the mutants of one reference."""

    assignment: Assignment
    language: str
    mutants: Sequence[NamedMutant]  # all that apply
    verdicts: Mapping[str, Verdict]  # of those that were graded
    marks: Collection[str]

    def having(self, *fates: Fate, marked: bool = False) -> list[NamedMutant]:
        graded = (mutant for mutant in self.mutants if mutant.name in self.verdicts)
        return [
            mutant
            for mutant in graded
            if self.verdicts[mutant.name].fate in fates and marked == (mutant.name in self.marks)
        ]

    @property
    def caught(self) -> int:
        return len(self.having(Fate.CAUGHT))

    @property
    def total(self) -> int:
        return len(self.having(Fate.CAUGHT, Fate.SURVIVED, Fate.UNGRADED))

    @property
    def by_criterion(self) -> dict[str, int]:
        catches = Counter(name for mutant in self.having(Fate.CAUGHT) for name in self.verdicts[mutant.name].criteria)
        criteria = self.assignment.rubric.criteria
        return {name: catches[name] for name in criteria if not criteria[name].manual}

    def claims(self) -> Iterator[Claim]:
        title = language_named(self.language).title
        left_out = {
            "harmless": len(self.having(*Fate, marked=True)),
            "not compiling": len(self.having(Fate.UNBUILT)),
        }
        aside = ", ".join(f"{number} as {why}" for why, number in left_out.items() if number)
        text = f"The rubric catches {self.caught} of the {self.total} faults in {title}"
        yield Claim(f"{text} (left out: {aside})" if aside else text, list(self._survivors()))
        ungraded = {name: verdict.why for name, verdict in self.verdicts.items() if verdict.fate is Fate.UNGRADED}
        if broken := [f"{name}\n  {why}" for name, why in ungraded.items()]:
            yield Claim(f"Faulty {title} is graded without an error in a check", broken)
        if len(self.verdicts) == len(self.mutants):
            idle = [f"No fault makes {name} fail." for name, number in self.by_criterion.items() if not number]
            yield Claim(f"Every criterion catches a fault in {title}", idle)
        if wrong := list(self._wrong_marks()):
            yield Claim(f"The marks for {title} in {self._marks_file} are right", wrong)

    @property
    def _marks_file(self) -> str:
        return place_in_course(harmless.path_of(self.assignment))

    def _survivors(self) -> Iterator[str]:
        folder = place_in_course(self.assignment.reference(self.language))
        if survivors := self.having(Fate.SURVIVED):
            is_new = not harmless.path_of(self.assignment).exists()
            yield "Add a check that catches each survivor or, if it does no harm, paste its mark with a reason into"
            how_to_begin = f", a new file whose first line is `{harmless.HEADER}`." if is_new else ""
            yield self._marks_file + how_to_begin
        for survivor in survivors:
            yield from ("", f"Survived: {survivor.mutant.kind} in {survivor.mutant.within}", *survivor.diff(folder))
            yield from ("", *harmless.mark_for(survivor.name))

    def _wrong_marks(self) -> Iterator[str]:
        for marked in self.having(Fate.CAUGHT, marked=True):
            by = ", ".join(self.verdicts[marked.name].criteria) or "the rubric"
            yield f"Marked as harmless, yet caught by {by}. Remove the mark, or ask for less:\n  {marked.name}"
        known = {mutant.name for mutant in self.mutants}
        others = tuple(f"{language} " for language in self.assignment.rubric.languages if language != self.language)
        for name in self.marks:
            if name not in known and not name.startswith(others):
                yield f"Stale, as no such fault is planted any more. Remove the mark:\n  {name}"


def catches_table(tallies: Sequence[Tally]) -> Iterator[str]:
    """A row a criterion, and a column a language."""
    columns = [tally.by_criterion for tally in tallies]
    rows = [["Faults that each criterion catches", *(language_named(tally.language).title for tally in tallies)]]
    rows += [[name, *(str(column[name]) for column in columns)] for name in columns[0]]
    width = max(len(row[0]) for row in rows)
    return (row[0].ljust(width) + "".join(cell.rjust(8) for cell in row[1:]) for row in rows)
