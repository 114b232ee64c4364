"""JUnit 3, 4 and 5: finds a class's tests in its source, and builds it beside a submission."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from evenhand.errors import RubricError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration, walk
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.survey import files_reached, survey
from evenhand.languages.java.builder import build
from evenhand.languages.java.testing.packages import moved
from evenhand.languages.java.toolchain.compiler import library_of
from evenhand.languages.java.toolchain.jars import classes_in, with_companions
from evenhand.languages.shared.graph import reachable
from evenhand.languages.testing import BuiltTests, ListedFile, ListedTest

_MARKS = {"Test", "Theory", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
_SWITCHES = {"Ignore", "Disabled"}
_SECONDS_TO_START = 15
_SYSTEM_JARS = Path("/usr/share/java")
_SYSTEM_NAMES = {
    4: ("junit4", "hamcrest-core"),
    5: ("junit-jupiter-engine", "junit-jupiter-params", "junit-platform-launcher"),
}
# By version: a class that the runner needs from each JAR, and that JAR's usual name.
_NEEDED = {
    4: {"org.junit.runner.JUnitCore": "junit", "org.hamcrest.SelfDescribing": "hamcrest-core"},
    5: {
        "org.junit.jupiter.api.Test": "junit-jupiter-api",
        "org.junit.jupiter.engine.JupiterTestEngine": "junit-jupiter-engine",
        "org.junit.platform.commons.JUnitException": "junit-platform-commons",
        "org.junit.platform.engine.TestEngine": "junit-platform-engine",
        "org.junit.platform.launcher.Launcher": "junit-platform-launcher",
        "org.opentest4j.AssertionFailedError": "opentest4j",
    },
}


class JUnit:
    """The `Framework` for Java."""

    check = "junit"
    packages: tuple[str, ...] = ()

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def libraries_for(self, files: Sequence[File], folders: Sequence[Path]) -> tuple[list[Path], list[str]]:
        places = [folder / place for folder in folders for place in ("", "lib", "libs")]
        jars = with_companions(jar for place in places for jar in sorted(place.glob("*.jar")))
        version = version_of(files)
        if any(survey(file).is_test for file in files) and not _NEEDED[version].keys() <= classes_in(jars):
            named = [Path(entry) for entry in os.environ.get("CLASSPATH", "").split(os.pathsep)]
            named += [_SYSTEM_JARS / f"{name}.jar" for name in _SYSTEM_NAMES[version]]
            jars = with_companions([*jars, *(jar for jar in named if jar.suffix == ".jar" and jar.is_file())])
        return jars, []

    def list_tests(self, name: str, sources: Mapping[str, str]) -> ListedFile | None:
        library = library_of(sources)
        simple = name.removesuffix(".java").rpartition(".")[2]
        file = next((file for file in library if simple in (file.stem, *survey(file).provides)), None)
        if file is None:
            return None
        version, present = version_of(files_reached([file], library)), classes_in(self._environment.jars)
        if absent := [f"{jar}.jar" for needed, jar in _NEEDED[version].items() if needed not in present]:
            raise RubricError(
                f"{file.name} needs JUnit {version}, and no JAR beside it has all of that. Add {', '.join(absent)}."
            )
        types = {decl.name: decl for other in library for decl in _types_in(other)}
        top = next((decl for decl in _types_in(file) if decl.name == simple), None)
        tests = {test.name: test for test in _tests_of(top, file, types)} if top else {}
        return ListedFile(file.path, list(tests.values()))

    def build(
        self, path: str, files: Sequence[File], declared: Collection[str], sources: Mapping[str, str]
    ) -> BuiltTests:
        library = library_of(sources)
        reached = files_reached([file for file in library if file.path == path], library)
        # Another test file, which may be broken or need another JUnit, is no concern of this one.
        wanted = {file.path: file.text for file in library if file in reached or not survey(file).is_test}
        runner = f"JUnit{version_of(reached)}Runner"
        for name in (f"{runner}.java", "Outcome.java"):
            wanted[f"evenhand/testing/{name}"] = Path(__file__).with_name(name).read_text("utf-8")
        taken = {name.rpartition(".")[0] for name in classes_in(self._environment.jars)}
        taken |= {survey(file).package for file in library}
        graded = [file for file in files if not survey(file).is_test or set(declared) & set(survey(file).declares)]
        own = moved(graded, reached[0], taken)
        program = build(own, declared, wanted, self._environment)
        program.code["warm_up"] = f"evenhand.testing.{runner}"
        program.start_up = _SECONDS_TO_START
        return BuiltTests(program, program.code["warm_up"])


def version_of(files: Sequence[File]) -> int:
    """Which JUnit these files are written for. JUnit 4 runs the tests of JUnit 3 too."""
    return 5 if any("jupiter" in survey(file).mentions for file in files) else 4


def _types_in(file: File) -> list[TypeDeclaration]:
    decls = walk(split_declarations(file.text, file.stem, parses=True))
    return [decl for decl in decls if isinstance(decl, TypeDeclaration)]


def _tests_of(owner: TypeDeclaration, file: File, types: Mapping[str, TypeDeclaration]) -> Iterator[ListedTest]:
    """The tests of a class, of the classes that it inherits from, and of those nested in it."""
    if _SWITCHES & _annotations(owner) or "abstract" in owner.modifiers or "interface" in owner.words:
        return
    lineage = reachable([owner], lambda heir: (types[word] for word in heir.words[heir.begin + 2 :] if word in types))
    is_junit3 = any("TestCase" in ancestor.words for ancestor in lineage)
    methods = {
        decl.name: decl for ancestor in reversed(lineage) for decl in ancestor.children if _is_test(decl, is_junit3)
    }
    binary_name = ".".join(filter(None, [survey(file).package, "$".join(owner.path)]))
    for name, method in methods.items():
        if not _SWITCHES & _annotations(method):
            line = file.text.count("\n", 0, method.start) + 1
            yield ListedTest(".".join([*owner.path[1:], name]), f"{binary_name}#{name}", _display_name(method), line)
    for child in owner.children:
        if isinstance(child, TypeDeclaration) and ("Nested" in _annotations(child) or "static" in child.modifiers):
            yield from _tests_of(child, file, types)


def _is_test(decl: Declaration, is_junit3: bool) -> bool:
    if decl.kind != "method":
        return False
    is_named_so = decl.name.startswith("test") and "public" in decl.modifiers and not decl.arity
    return bool(_MARKS & _annotations(decl)) or (is_junit3 and is_named_so)


def _annotations(decl: Declaration) -> set[str]:
    """The simple names of its annotations."""
    return set(re.findall(r"(?<!\S)@ (?:\w+ \. )*(\w+)", " ".join(decl.modifiers)))


def _display_name(method: Declaration) -> str | None:
    found = re.search(r'DisplayName \( "((?:[^"\\]|\\.)+)"', " ".join(method.modifiers))
    return re.sub(r'\\(["\\])', r"\1", found[1]) if found else None
