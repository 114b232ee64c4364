"""The stock checks `junit` and `pytest`: each test in an instructor's existing file is a check."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import PurePosixPath

from evenhand.errors import GraderError, RubricError
from evenhand.grading.data_files import furnish
from evenhand.grading.supplied import environment_of
from evenhand.grading.work import LoadedSubmission
from evenhand.languages import language_named
from evenhand.languages.base import Language
from evenhand.languages.testing import BuiltTests, ListedFile, ListedTest
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.failures import does_not_compile, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Invoke, Items, Value
from evenhand.result import Status
from evenhand.rubric.course import HIDDEN, Assignment
from evenhand.rubric.model import RubricCriterion, Stock
from evenhand.sandbox import Folder, Given, protections

_LANGUAGES = {"junit": "java", "pytest": "python"}
_LONGEST_MESSAGE = 2000
_LIMITS_MET_AT_FULL_TIME = 10  # after so many, the rest get less time, as the calls of other checks do


@dataclass(frozen=True, eq=False)
class ExistingFile:
    """An instructor's test file, with all that it is built with."""

    language: Language
    sources: dict[str, str]
    listed: ListedFile
    hidden: bool


@dataclass(frozen=True)
class ExistingTest:
    """One test of such a file, as a check."""

    file: ExistingFile
    listed: ListedTest
    title: str
    points: Fraction


def find_file(assignment: Assignment, stock: Stock) -> ExistingFile | None:
    """The file that a stock check names. A visible one is built with nothing that is hidden."""
    name = _LANGUAGES[stock.check]
    bare = language_named(name)
    environment = environment_of(assignment, bare)
    sources: dict[str, str] = {}
    environment = replace(environment, packages=(*environment.packages, *bare.tests.packages))
    for hidden in (False, True):
        if hidden:
            environment = replace(environment, jars=(*environment.jars, *assignment.jars(name, hidden=True)))
        sources |= assignment.supplied(name, hidden=hidden)
        language = bare.within(environment)
        if listed := language.tests.list_tests(stock.of or "", sources):
            return ExistingFile(language, sources, listed, hidden)
    return None


def existing_tests(assignment: Assignment, criterion: RubricCriterion, stock: Stock) -> Iterator[ExistingTest]:
    """The checks of one stock check. They share its points in whole hundredths, so that none is lost to rounding."""
    file = find_file(assignment, stock)
    if file is None:
        if criterion.hidden and not (assignment.folder / HIDDEN).is_dir():
            return
        folder = _LANGUAGES[stock.check]
        raise RubricError(f"{stock.of} is in neither {folder}/ nor {HIDDEN}/{folder}/ of rubric/{assignment.name}.")
    if not file.listed.tests:
        raise RubricError(
            f"{stock.of} has no tests that are switched on. Name the file that holds the tests themselves."
        )
    share, spare = divmod(int(criterion.shares[stock.name] * 100), len(file.listed.tests))
    for index, listed in enumerate(file.listed.tests):
        is_secret = file.hidden and assignment.rubric.reveal != "everything"  # a name can give its case away
        title = listed.title or (f"Hidden test {index + 1}" if is_secret else listed.name)
        yield ExistingTest(file, listed, title, Fraction(share + 1 if index < spare else share, 100))


class ExistingTestRunner:
    """Runs one file's tests on one submission, in an agent and a folder that no other check shares."""

    def __init__(self, file: ExistingFile, loaded: LoadedSubmission) -> None:
        self.file, self.loaded = file, loaded
        self._stack = ExitStack()
        self._agent: Agent | None = None
        self._limits_met = 0
        self._built: BuiltTests | GraderError | None = None

    def close(self) -> None:
        if self._agent:
            self._agent.close()
        self._stack.close()

    def check(self, test: ListedTest) -> None:
        """Raises Fault if the test fails, and GraderError if it cannot run for a reason that is not the student's."""
        built = self._build()
        agent = self._agent = self._agent or self._start(built)
        agent.reset()
        try:
            self._run(test, built, agent)
        except Fault as fault:
            self._limits_met += fault.status.is_limit
            if fault.status.is_limit and self._limits_met < _LIMITS_MET_AT_FULL_TIME:
                agent.close()
                self._agent = None  # a new one has no record of it, so the next test gets its full time
            raise replace(fault, calls=()) from None
        finally:
            self.loaded.session.agent.was_killed |= agent.was_killed  # which makes grading begin again

    def _build(self) -> BuiltTests:
        if self._built is None:
            try:
                self._built = self._prepare()
            except GraderError as error:
                self._built = error
        if isinstance(self._built, GraderError):
            raise self._built
        return self._built

    def _prepare(self) -> BuiltTests:
        submission, file, main = self.loaded.submission, self.file, self.loaded.binding.program
        if submission.language.name != file.language.name:
            raise RubricError(f'Its tests are in {file.language.title}. Set languages = ["{file.language.name}"].')
        selection = submission.selection
        built = file.language.tests.build(file.listed.path, selection.files, selection.names, file.sources)
        built.program.switch_to(main.variant)
        self._folder = self._stack.enter_context(Folder())
        # These go first, so that they win over a student's files of the same names.
        self._folder.give([Given((name,), text.encode()) for name, text in built.files.items()])
        furnish(self._folder, submission, built.program)
        return built

    def _start(self, built: BuiltTests) -> Agent:
        limits = self.loaded.binding.rubric.limits
        agent = Agent(self.file.language, limits, self._folder, charges_kills=not protections()["system_calls"])
        self._agent = agent
        agent.load(built.program)
        return agent

    def _run(self, test: ListedTest, built: BuiltTests, agent: Agent) -> None:
        is_named = not self.file.hidden or self.loaded.binding.rubric.reveal == "everything"
        label = f"The test {test.name}" if is_named else "This test"
        arguments: tuple[Value, ...] = (test.address, *(Items("list", names) for names in built.arguments))
        report = agent.ask(Call(Invoke(class_id=built.runner, member="run", args=arguments), label))
        passed, cases, kind, message, line = _read(report, label)
        if cases and passed == cases:
            return
        if not cases or kind == "suite":
            raise self._not_run(test, built, label, message)
        fault = Fault(f"{label} {'was skipped' if kind == 'skipped' else 'failed'}: {message}")
        if kind == "exception":
            try:
                agent.ask(Call(Invoke(class_id=built.runner, member="rethrow"), label))
            except Fault as thrown:
                fault = thrown
        fault.credit = Fraction(passed, cases)
        if cases > 1:
            fault.message += f" ({passed} of its {cases} cases passed.)"
        lines = self.file.sources[self.file.listed.path].split("\n")
        if is_named and kind != "exception" and 0 < line <= len(lines):
            fault.hint = f"Line {line} of {PurePosixPath(self.file.listed.path).name} is `{lines[line - 1].strip()}`"
        raise fault

    def _not_run(self, test: ListedTest, built: BuiltTests, label: str, message: str) -> Exception:
        """Where code was taken out of the test file for what a student lacks, that explains it. Else it is broken."""
        if unmet := built.program.unmet:
            near = [problem for problem in unmet if (problem.line or 0) >= test.line] or unmet
            return Fault(f"{label} cannot run. {near[0].message}", Status.COMPILE_ERROR, cause=near[0].message)
        for problem in built.program.problems if not message else ():
            return does_not_compile(label, problem)
        return RubricError(
            f"{self.file.listed.path}, {test.name}: {message or 'Its framework does not find this test.'}"
        )


def _read(report: Value, label: str) -> tuple[int, int, str, str, int]:
    """The runner shares its process with the student's code, so its report may be anything."""
    match report:
        case Items(items=(str(passed), str(cases), str(kind), str(message), str(line))):
            numbers = [int(text) if text.isdecimal() and len(text) < 10 else 0 for text in (passed, cases, line)]
            return min(numbers[:2]), numbers[1], kind, message[:_LONGEST_MESSAGE], numbers[2]
    raise unreadable_reply(label)
