"""What the engine asks of a language in order to run an instructor's existing test file."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Protocol

from evenhand.intake import File
from evenhand.languages.outline import Program


class ListedTest(NamedTuple):
    """One test method or function, with all its cases."""

    name: str  # unique in its file: "pops", or "WhenEmpty.pops"
    address: str  # how the runner finds it
    title: str | None  # its docstring or display name
    line: int


class ListedFile(NamedTuple):
    """A test file, and the tests in it that are not switched off."""

    path: str
    tests: Sequence[ListedTest]


class BuiltTests(NamedTuple):
    """A submission, built together with a test file and our runner.

    The runner's `run(address)` gives five texts: how many cases passed, how many there are, and of the first failure
    its kind, its message and its line in the test file. The kind is "assertion", "skipped", "suite" for a mistake in
    the test file, or "exception", which `rethrow()` then throws.
    """

    program: Program
    runner: str  # the id of its class
    files: Mapping[str, str] = MappingProxyType({})  # for the working folder
    arguments: tuple[tuple[str, ...], ...] = ()  # lists that `run` takes after the address


class Framework(Protocol):
    """A language's usual test framework. `sources` are the course's, by path, with the test file among them."""

    check: str  # the stock check that runs it
    packages: tuple[str, ...]  # those that its runner needs

    def libraries_for(self, files: Sequence[File], folders: Sequence[Path]) -> tuple[list[Path], list[str]]:
        """For a draft: the JARs and the installed packages that `files` need. JARs are sought in `folders` first."""

    def list_tests(self, name: str, sources: Mapping[str, str]) -> ListedFile | None:
        """Read the file that a rubric names, if it is there. Raises RubricError if it could not run for anyone."""

    def build(
        self, path: str, files: Sequence[File], declared: Collection[str], sources: Mapping[str, str]
    ) -> BuiltTests:
        """Raises RubricError where the test file is at fault, and not the student's `files`."""
