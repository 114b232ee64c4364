"""The mutants of a reference, each with a name that outlives edits elsewhere in it."""

import difflib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from evenhand.authoring.claims import read_sources
from evenhand.grading.archive import as_handed_in
from evenhand.grading.identify import Submission, identify
from evenhand.intake import Upload
from evenhand.languages.mutation import Kind, Mutant
from evenhand.rubric.course import Assignment
from evenhand.rubric.model import Rubric

IN_BEHAVIOUR = {Kind.OPERATOR, Kind.BOUND, Kind.CONSTANT, Kind.STRING, Kind.CONDITION, Kind.STATEMENT, Kind.SUPER_CALL}
_CONVENTIONS = {"naming": Kind.NAMING, "indentation": Kind.INDENTATION, "imports": Kind.IMPORTS}
IN_STYLE = {Kind.DOC_COMMENT, *_CONVENTIONS.values()}


@dataclass(frozen=True)
class NamedMutant:
    """A mutant of one reference, with the name by which `harmless.toml` marks it."""

    name: str
    language: str
    mutant: Mutant
    reference: Upload

    @property
    def upload(self) -> Upload:
        return replace(self.reference, files=tuple(map(self.mutant.applied_to, self.reference.files)))

    def diff(self, folder: str) -> Iterator[str]:
        for old, new in zip(self.reference.files, self.upload.files, strict=True):
            before, after = f"{folder}/{old.path}", f"{folder}/{new.path}"
            lines = list(difflib.unified_diff(old.text.splitlines(), new.text.splitlines(), n=2, lineterm=""))
            if lines or before != after:
                yield from (f"--- {before}", f"+++ {after}", *lines[2:])


def plan(assignment: Assignment, language: str) -> list[NamedMutant]:
    """Every mutant of the reference that the rubric should catch."""
    upload = as_handed_in(read_sources(assignment.reference(language), language), assignment, language)
    submission = identify(upload, assignment.course, assignment, language)
    named = []
    seen: Counter[str] = Counter()
    for mutant in _that_apply(submission):
        name = f"{language} {mutant.within}: {mutant.kind}{_quotation(mutant)}"
        seen[name] += 1
        named.append(NamedMutant(f"{name} ({seen[name]})" if seen[name] > 1 else name, language, mutant, upload))
    return named


def _that_apply(submission: Submission) -> Iterator[Mutant]:
    rubric, selection = submission.assignment.rubric, submission.selection
    mutants = list(submission.language.mutants(selection.files))
    declared = {found: name for name, (_, found) in selection.found.items() if name in rubric.classes}
    yield from (mutant for mutant in mutants if _applies(mutant, rubric, declared.get(mutant.within)))
    if any(stock.check == "conventions" for stock in rubric.stock_checks.values()):
        for rule in rubric.style.rules:
            breaches = [mutant for mutant in mutants if mutant.kind is _CONVENTIONS[rule]][: rubric.style.tolerance + 1]
            if len(breaches) > rubric.style.tolerance:  # one mutant, with one more breach than the rubric tolerates
                yield replace(breaches[0], edits=tuple(edit for breach in breaches for edit in breach.edits))
    for name in dict.fromkeys(name for stock in rubric.stock_checks.values() for name in stock.names):
        if selection.files and (edit := submission.language.planted_use(selection.files[0], name)):
            yield Mutant(Kind.FORBIDDEN, name, (edit,))
    if rubric.archive and selection.found:
        file, name = next(iter(selection.found.values()))
        yield Mutant(Kind.ARCHIVE, name, moves=((file, replace(file, archives=())),))


def _applies(mutant: Mutant, rubric: Rubric, name: str | None) -> bool:
    """A class's name, place, parents and style are mutated only where the rubric declares what they should be."""
    declared = rubric.classes[name] if name else None
    match mutant.kind:
        case Kind.CLASS_NAME:
            return declared is not None
        case Kind.CLASS_ACCESS:
            return declared is not None and declared.public
        case Kind.SUPERCLASS:
            return declared is not None and bool(declared.extends or declared.implements or declared.values)
        case Kind.PACKAGE:
            return mutant.within == rubric.package
        case Kind.DOC_COMMENT:
            return declared is not None and any(stock.check == "doc_comments" for stock in rubric.stock_checks.values())
    return mutant.kind not in IN_STYLE


def _quotation(mutant: Mutant) -> str:
    """The part of a mutant's name that quotes its edit."""
    if mutant.kind not in IN_BEHAVIOUR:
        return ""
    edit = mutant.edits[0]
    before, after = (side.decode() for side in edit.surroundings)
    old, new, line = (" ".join(text.split()) for text in (edit.old, edit.new, before + edit.old + after))
    if mutant.kind is Kind.STATEMENT:
        return f": `{old}`"
    return f": `{old}` to `{new}` in `{line}`"
