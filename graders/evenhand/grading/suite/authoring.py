"""A suite under plain pytest: `work` is each reference in turn, or the submission given with `--submission`."""

from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from evenhand.errors import EvenhandError
from evenhand.grading.identify import Submission, identify
from evenhand.grading.packing import as_handed_in
from evenhand.grading.suite.checklist import list_checks
from evenhand.grading.suite.plugin import SuitePlugin
from evenhand.grading.work import Work, open_work
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES
from evenhand.rubric.course import RUBRIC_FILE, Assignment, Course

_SHOWN = ("expected", "actual", "reproduction", "hint")


class Authoring(SuitePlugin):
    def __init__(self) -> None:
        super().__init__()
        self._assignments: dict[Path, Assignment] = {}

    def assignment_in(self, folder: Path) -> Assignment:
        return self._assignments.setdefault(folder, Assignment(folder))

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        assignment = self._assignment_of(metafunc.definition.path)
        if assignment and "work" in metafunc.fixturenames:
            languages = ["submission"] if metafunc.config.getoption("submission") else assignment.rubric.languages
            subjects = [(assignment.folder, language) for language in languages]
            metafunc.parametrize("work", subjects, ids=languages, indirect=True, scope="session")

    def provide_work(self, request: pytest.FixtureRequest) -> Iterator[Work]:
        folder, language = request.param
        try:
            with open_work(self._submission(self.assignment_in(folder), language, request.config)) as self.current:
                yield self.current
        except EvenhandError as error:
            pytest.exit(str(error), error.exit_code)
        finally:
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
        report = yield
        fault = self.fault_in(call.excinfo.value) if call.excinfo and self._assignment_of(item.path) else None
        if fault and self.current:
            # Replaying would end the objects that an author wants to look at in the debugger.
            told = self.describe(fault, call, replay=not item.config.getoption("usepdb"))
            lines = [told["message"], *(f"{key}: {told[key]}" for key in _SHOWN if told.get(key) is not None)]
            report.sections.append(("What the student is told", "\n".join(lines)))
        return report

    def _assignment_of(self, path: Path) -> Assignment | None:
        folders = (each for each in path.parents if each.parent.name == "rubric" and (each / RUBRIC_FILE).is_file())
        return next(map(self.assignment_in, folders), None)

    @staticmethod
    def _submission(assignment: Assignment, language: str, config: pytest.Config) -> Submission:
        course = Course(assignment.folder.parents[1])
        if path := config.getoption("submission"):
            return identify(
                read_upload(config.invocation_params.dir / path, SUFFIXES.values()), course, assignment, None
            )
        upload = read_upload(assignment.reference(language), SUFFIXES.values())
        return identify(as_handed_in(upload, assignment, language), course, assignment, language)
