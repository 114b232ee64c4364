"""The claims that `verify` tests: what must hold of an assignment before anyone is graded by it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple

from evenhand.errors import EvenhandError, RubricError
from evenhand.grading.archive import as_handed_in
from evenhand.grading.identify import identify
from evenhand.grading.runner import Task, grade_all
from evenhand.grading.starter import NOTHING_WRITTEN
from evenhand.grading.suite.outcomes import Outcome
from evenhand.grading.suite.run import run_suite, validate_suite
from evenhand.grading.supplied import equipped, supplied_sources
from evenhand.grading.work import open_work
from evenhand.intake import Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.reports.wording import count, number
from evenhand.result import Problem, Result, Status
from evenhand.rubric.course import HIDDEN, RUBRIC_FILE, Assignment
from evenhand.rubric.loader import load_rubric


class Claim(NamedTuple):
    """A statement about an assignment. It holds if there are no breaches."""

    text: str
    breaches: Sequence[str] = ()


def is_in_the_code(problem: Problem) -> bool:
    """Whether something does not compile or load. Other problems advise on what to hand in, and name no file."""
    return bool(problem.file) or not problem.explanation


def place_in_course(path: Path) -> str:
    """`reference/sleuth/java`, or the like."""
    return "/".join(path.parts[-3:])


def read_sources(folder: Path, language: str) -> Upload:
    return read_upload(folder, [SUFFIXES[language]])


def verify_rubric(assignment: Assignment) -> Claim:
    text = "The points add up, and the suite fits the rubric"
    try:
        load_rubric(assignment.folder / RUBRIC_FILE)
        validate_suite(assignment)
    except RubricError as error:
        return Claim(text, str(error).splitlines())
    return Claim(text)


def verify_reference(assignment: Assignment, language: str, runs: int, jobs: int) -> Iterator[Claim]:
    title, folder = language_named(language).title, assignment.reference(language)
    text = f"The {title} reference earns full marks"
    if not folder.is_dir() or not (upload := read_sources(folder, language)).files:
        yield Claim(text, [_absent(folder, "a model solution", language)])
        return
    upload = as_handed_in(upload, assignment, language)
    results = _grade(upload, assignment, language, runs, jobs)
    worst = min(results, key=lambda result: -1 if result.score is None else result.score)
    pending = f", but for {count(worst.pending, 'point')} that a person scores" if worst.pending else ""
    yield Claim(text + pending, [*map(_located, worst.problems), *_shortfalls(worst, upload, assignment)])
    if runs > 1:
        yield Claim(f"{runs} runs of the {title} reference agree", list(_disagreements(results)))


def verify_template(assignment: Assignment, language: str, runs: int, jobs: int) -> Claim:
    engine, folder = language_named(language), assignment.template(language)
    text = f"The {engine.title} template loads, and earns no behaviour points"
    if not folder.is_dir():
        return Claim(text, [_absent(folder, "the task, and any starter code,", language)])
    upload = read_sources(folder, language)
    if not upload.files:
        return Claim(text)
    try:
        results = _grade(upload, assignment, language, runs, jobs)
    except EvenhandError as error:  # A broken toolchain has shown already, with the reference.
        return Claim(text, [str(error)])
    # Grading passes over files that the declared classes do not need, but a student will try to run them.
    files = [file for file in upload.files if not engine.survey(file).is_test]
    problems = [
        *equipped(engine, assignment).build(files, (), supplied_sources(assignment, engine)).problems,
        *results[0].problems,
    ]
    breaches = [_located(problem) for problem in problems if is_in_the_code(problem)]
    stock = assignment.rubric.stock_checks
    for check in (check for result in results for check in result.checks):
        if check.status is Status.GRADER_FAULT:
            breaches.append(f"{check.id}: {check.message}")
        elif (check.score or check.cause == NOTHING_WRITTEN.cause) and check.id not in stock:
            breaches.append(f"{check.id} gives it points. Ask for more there, or supply less.")
    return Claim(text, [*dict.fromkeys(breaches), *_disagreements(results)])


def _grade(upload: Upload, assignment: Assignment, language: str, runs: int, jobs: int) -> list[Result]:
    tasks = [Task(str(index), upload, copy, language) for index in range(runs)]
    results = []
    for _, result in list(grade_all(tasks, assignment, min(jobs, runs))):
        if isinstance(result, EvenhandError):
            raise result
        results.append(result)
    return results


def _absent(folder: Path, what: str, language: str) -> str:
    return f"Put {what} in {place_in_course(folder)}/, or leave {language} out of `languages` in the rubric."


def _located(problem: Problem) -> str:
    return f"{problem.file}, line {problem.line}: {problem.message}" if problem.file else problem.message


def _shortfalls(result: Result, upload: Upload, assignment: Assignment) -> Iterator[str]:
    """Each way in which the reference falls short of full marks."""
    failures = list(result.failures())
    hidden = hidden_failures(upload, assignment, result.language) if failures else []
    known = {(outcome.entry.criterion, outcome.entry.title) for outcome in hidden}
    for criterion, check in failures:
        if (criterion.id, check.title) not in known:
            yield _describe(check.id, dict(check))
    yield from (_describe(outcome.entry.id, outcome.fields) for outcome in hidden)
    if result.unchecked:
        yield f"No check gives {number(result.unchecked)} of the points. Is the folder {HIDDEN}/ missing?"


def _describe(name: str, fields: Mapping[str, object]) -> str:
    details = [f"{key} {fields[key]!r}" for key in ("expected", "actual") if fields.get(key) is not None]
    return f"{name}: {fields['message']}" + (f" ({', '.join(details)})" if details else "")


def hidden_failures(upload: Upload, assignment: Assignment, language: str) -> list[Outcome]:
    """Run the suite again, to learn why each hidden check fails. A result does not say, since students read it."""
    if not (assignment.folder / HIDDEN).is_dir():
        return []
    with open_work(identify(upload, assignment.course, assignment, language)) as work:
        outcomes = run_suite(assignment, work)
    return [outcome for outcome in outcomes if outcome.entry.hidden and "message" in outcome.fields]


def _disagreements(results: Sequence[Result]) -> Iterator[str]:
    endings: dict[str, list[str]] = {}
    for check in (check for result in results for check in result.checks):
        endings.setdefault(check.id, []).append(f"{check.status.replace('_', ' ')} ({number(check.score)})")
    for name, seen in endings.items():
        if len(set(seen)) > 1:
            yield f"{name} differs from run to run: {', '.join(seen)}."
