"""One run of `evenhand verify`, over any number of assignments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from evenhand.authoring.claims import Claim, verify_reference, verify_rubric, verify_template
from evenhand.authoring.mutation import harmless
from evenhand.authoring.mutation.plan import plan
from evenhand.authoring.mutation.run import Verdict, grade_mutants
from evenhand.authoring.mutation.tally import Tally, catches_table
from evenhand.errors import RubricError
from evenhand.languages import language_named
from evenhand.rubric.course import Assignment

Graded = Iterable[tuple[str, Verdict]]


@dataclass
class Verification:
    """The options of one run, and what it has found so far."""

    language: str | None  # None for all
    runs: int
    jobs: int
    mutants: bool
    wanted: Sequence[str]  # grade only the mutants whose names hold one of these, if there are any
    track: Callable[[Graded, int, str], Graded]  # shows progress through so many items, under a label
    failures: int = 0
    tallies: list[Tally] = field(default_factory=list)

    def lines(self, assignment: Assignment) -> Iterator[str]:
        """The report on one assignment, each line as soon as it is known."""
        yield assignment.name
        for claim in self._claims(assignment):
            self.failures += bool(claim.breaches)
            yield f"  {'FAILED' if claim.breaches else 'ok':6}  {claim.text}"
            yield from (f"{'':10}{line}".rstrip() for line in "\n".join(claim.breaches).splitlines())
        if (tallies := [tally for tally in self.tallies if tally.assignment == assignment]) and not self.wanted:
            yield from ("", *(f"  {row}" for row in catches_table(tallies)))
        yield ""

    def _claims(self, assignment: Assignment) -> Iterator[Claim]:
        yield (rubric := verify_rubric(assignment))
        if rubric.breaches:
            return
        languages = [name for name in assignment.rubric.languages if self.language in (None, name)]
        if not languages:
            yield Claim(f"It is not offered in {self.language}, so there is no more to verify")
        for language in languages:
            yield from (reference := list(verify_reference(assignment, language, self.runs, self.jobs)))
            yield verify_template(assignment, language, self.runs, self.jobs)
            if self.mutants and any(claim.breaches for claim in reference):
                yield Claim("Faults are planted", ["Mend the reference first, or every fault would seem to be caught."])
            elif self.mutants:
                yield from self._mutate(assignment, language)

    def _mutate(self, assignment: Assignment, language: str) -> Iterator[Claim]:
        try:
            marks = harmless.read_marks(harmless.path_of(assignment))
        except RubricError as error:
            yield Claim("The marks of harmless faults can be read", [str(error)])
            return
        mutants = plan(assignment, language)
        chosen = [mutant for mutant in mutants if not self.wanted or any(text in mutant.name for text in self.wanted)]
        label = f"Planting faults in {language_named(language).title}"
        verdicts = dict(self.track(grade_mutants(chosen, assignment, self.jobs), len(chosen), label))
        self.tallies.append(Tally(assignment, language, mutants, verdicts, marks))
        yield from self.tallies[-1].claims()
