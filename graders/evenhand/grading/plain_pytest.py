"""A suite under plain pytest: `work` is each reference in turn, or the submission given with `--submission`."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType

import pytest

from evenhand.errors import EvenhandError, GraderError, InputError, RubricError
from evenhand.grading.archive import as_handed_in
from evenhand.grading.diagnostics import try_languages
from evenhand.grading.identify import Submission, identify
from evenhand.grading.suite.checklist import list_checks
from evenhand.grading.suite.pytest_plugin import StockChecks, SuitePlugin
from evenhand.grading.work import Work, open_work
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.proxy.fault import Fault
from evenhand.rubric.course import RUBRIC_FILE, Assignment

_SHOWN = ("expected", "actual", "printed", "hint", "reproduction")
_AUTHORS_BUG = "This is no fault of the submission. `evenhand grade` would give no score, and exit with 3."


class Authoring(SuitePlugin):
    """The plugin for an author's own pytest run."""

    def __init__(self) -> None:
        super().__init__()
        self._assignments: dict[Path, Assignment] = {}
        self._unusable: dict[str, str] = {}  # why this machine cannot run a language

    def assignment_in(self, folder: Path) -> Assignment:
        return self._assignments.setdefault(folder, Assignment(folder))

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module) and (assignment := self._assignment_of(collector.path)):
            try:
                _ = assignment.rubric
            except RubricError as error:
                raise pytest.UsageError(str(error)) from None

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        assignment = self._assignment_of(metafunc.definition.path)
        if assignment and "work" in metafunc.fixturenames:
            is_given = metafunc.config.getoption("evenhand_submission", None)
            languages = ["submission"] if is_given else assignment.rubric.languages
            subjects = [(assignment.folder, language) for language in languages]
            metafunc.parametrize("work", subjects, ids=languages, indirect=True, scope="session")

    def provide_work(self, request: pytest.FixtureRequest) -> Iterator[Work]:
        folder, language = request.param
        assignment = self.assignment_in(folder)
        with ExitStack() as stack:
            try:
                self.current = stack.enter_context(open_work(self._submission(assignment, language, request.config)))
            except EvenhandError as error:
                if isinstance(error, GraderError) and self._can_do_without(language, assignment):
                    self._unusable[language] = str(error)
                    pytest.skip(str(error))
                pytest.exit(str(error), error.exit_code)
            yield self.current
            self.current = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        suites: dict[Assignment, list[pytest.Function]] = {}
        for item in items:
            if assignment := self._assignment_of(item.path):
                suites.setdefault(assignment, []).append(item)
        try:
            for assignment, own in suites.items():
                list_checks(own, assignment, whole=False)
        except EvenhandError as error:
            raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        assignment = self._assignment_of(item.path)
        if not call.excinfo or not assignment or call.excinfo.errisinstance(pytest.skip.Exception):
            return (yield)
        error = call.excinfo.value
        if not item.config.getoption("fulltrace") and (own := _authors_frames(error, assignment.folder)):
            call.excinfo = pytest.ExceptionInfo.from_exception(error.with_traceback(own))
        report = yield
        if (fault := self.fault_in(error)) and self.current:
            report.sections.append(("What the student is told", self._told(fault, call, item.config)))
            if isinstance(item.parent, StockChecks):
                report.longrepr = str(fault)
        elif not isinstance(error, GraderError):
            report.sections.append(("A bug in the check", _AUTHORS_BUG))
        return report

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for language, reason in self._unusable.items():
            terminalreporter.line(f"The {language_named(language).title} checks were skipped. {reason}", yellow=True)

    def _told(self, fault: Fault, call: pytest.CallInfo[None], config: pytest.Config) -> str:
        # Replaying would end the objects that an author wants to look at in the debugger.
        told = self.describe(fault, call, replay=not config.getoption("usepdb"))
        lines = [told["message"] + (f" ({told['file']}, line {told['line']})" if told["line"] else "")]
        for key in _SHOWN:
            if (text := told.get(key)) is not None:
                lines.append(f"{key}:\n{text}".replace("\n", "\n    ") if "\n" in text else f"{key}: {text}")
        return "\n".join(lines)

    def _assignment_of(self, path: Path) -> Assignment | None:
        for folder in path.parents:
            if folder.parent.name == "rubric" and (folder / RUBRIC_FILE).is_file():
                return self.assignment_in(folder)
        return None

    @staticmethod
    def _can_do_without(language: str, assignment: Assignment) -> bool:
        """Whether this machine lacks one of the assignment's languages, but has another."""
        works = {name: trial.works for name, trial in zip(SUFFIXES, try_languages(SUFFIXES), strict=True)}
        return works.get(language) is False and any(works[name] for name in assignment.rubric.languages)

    @staticmethod
    def _submission(assignment: Assignment, language: str, config: pytest.Config) -> Submission:
        course = assignment.course
        if path := config.getoption("evenhand_submission", None):
            upload = read_upload(config.invocation_params.dir / path.expanduser(), SUFFIXES.values())
            return identify(upload, course, assignment, None)
        if not (folder := assignment.reference(language)).is_dir():
            raise InputError(
                f"There is no reference in {folder}. Write one, leave {language} out of `languages` in {RUBRIC_FILE}, "
                "or name other work with --submission PATH."
            )
        upload = as_handed_in(read_upload(folder, SUFFIXES.values()), assignment, language)
        return identify(upload, course, assignment, language)


def _authors_frames(error: BaseException, suite: Path) -> TracebackType | None:
    """The suite's own frames, so that the report and the debugger both stop at the author's line."""
    entries, entry, kept = [], error.__traceback__, None
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    for level in reversed(entries):
        if Path(level.tb_frame.f_code.co_filename).is_relative_to(suite):
            kept = TracebackType(kept, level.tb_frame, level.tb_lasti, level.tb_lineno)
    if kept and isinstance(error, Fault):
        error.__suppress_context__ = True
    return kept
