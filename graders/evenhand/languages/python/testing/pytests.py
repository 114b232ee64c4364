"""pytest and unittest: finds a file's tests in its source, and builds a submission for them."""

import ast
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from evenhand.errors import RubricError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.python import builder
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.reader import read
from evenhand.languages.python.toolchain.packages import find_packages, is_installed
from evenhand.languages.shared.graph import reachable
from evenhand.languages.testing import BuiltTests, ListedFile, ListedTest
from evenhand.rubric.names import words

_RUNNER = "evenhand_test_runner.py"
_SETTINGS = "conftest.py"


class Pytest:
    """The `Framework` for Python."""

    check = "pytest"
    packages: tuple[str, ...] = ("pytest",)

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def libraries_for(self, files: Sequence[File], folders: Sequence[Path]) -> tuple[list[Path], list[str]]:
        imported = {name.partition(".")[0] for file in files for name in read(file).origins}
        own = {part for file in files for part in PurePosixPath(file.path).with_suffix("").parts}
        return [], sorted(filter(is_installed, imported - {*own, *self.packages, *sys.stdlib_module_names}))

    def list_tests(self, name: str, sources: Mapping[str, str]) -> ListedFile | None:
        path = next((path for path in sources if name in (path, PurePosixPath(path).name)), None)
        if path is None:
            return None
        trees = {other: _parse(other, text) for other, text in sources.items() if other.endswith(".py")}
        nodes = (node for tree in (*trees.values(), trees[path]) for node in ast.walk(tree))
        classes = {node.name: node for node in syntax.only(ast.ClassDef, nodes)}
        tests = {test.name: test for test in _tests_in(trees[path].body, [path], classes)}
        return ListedFile(path, list(tests.values()))

    def build(
        self, path: str, files: Sequence[File], declared: Collection[str], sources: Mapping[str, str]
    ) -> BuiltTests:
        # pytest reads its own files, and the data beside them, from the working folder. The agent has the others.
        given = {
            name: text
            for name, text in sources.items()
            if name == path or PurePosixPath(name).name == _SETTINGS or not name.endswith(".py")
        }
        supplied = {name: text for name, text in sources.items() if name not in given}
        modules = {
            part
            for name in (*supplied, *(file.path for file in files))
            for part in PurePosixPath(name).with_suffix("").parts
        }
        for name, text in given.items():
            if name.endswith(".py"):
                self._require_imports(name, _parse(name, text), modules)
        supplied[_RUNNER] = Path(__file__).with_name("runner.py").read_text("utf-8")
        own = [file for file in files if file.plain_name not in (_SETTINGS, PurePosixPath(path).name)]
        program = builder.build(own, declared, supplied, self._environment)
        program.code["libraries"]["required"] = list(self._environment.packages)
        tests = tuple(name for name in given if name.endswith(".py"))
        return BuiltTests(program, _RUNNER, given, (tests, tuple(file.stem for file in program.files)))

    def _require_imports(self, path: str, tree: ast.Module, modules: Collection[str]) -> None:
        """Raise RubricError for an import that is not the student's to provide, and that nothing else provides."""
        known = {*sys.stdlib_module_names, *find_packages(self._environment.packages).modules, *modules}
        expected = set(map(words, self._environment.expected))
        attributes = syntax.only(ast.Attribute, ast.walk(tree))
        for node in (node for node in tree.body if isinstance(node, syntax.Import)):
            for alias in node.names:
                module = alias.name if isinstance(node, ast.Import) else node.module or ""
                top = module.partition(".")[0]
                taken = {use.attr for use in attributes if syntax.dotted(use.value) == (alias.asname or alias.name)}
                names = [*module.split("."), *(other.name for other in node.names), *taken]
                if not top or top in known or not expected.isdisjoint(map(words, [top])):
                    continue
                may_be_students = (
                    self._environment.expects_anything or "*" in names or expected & set(map(words, names))
                )
                if is_installed(top) or not may_be_students:
                    raise RubricError(
                        f"{path}, line {node.lineno}, imports {top}. If that is a package, add it to `libraries` in "
                        "the rubric. If students write it, declare its classes or functions there."
                    )


def _parse(path: str, text: str) -> ast.Module:
    try:
        compile(text, path, "exec", dont_inherit=True)  # which finds more than parsing does, and runs nothing
    except (SyntaxError, ValueError) as error:
        raise RubricError(f"The rubric's own {path} does not compile: {error}") from None
    return ast.parse(text)


def _tests_in(body: Sequence[ast.stmt], place: list[str], classes: Mapping[str, ast.ClassDef]) -> Iterator[ListedTest]:
    """What pytest would collect by its usual names. `place` is the file, and then the classes round `body`."""
    for node in body:
        if isinstance(node, syntax.Function):
            if node.name.startswith("test") and not {"skip", "fixture"} & syntax.decorators_of(node):
                title = " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
                yield ListedTest(
                    ".".join([*place[1:], node.name]), "::".join([*place, node.name]), title or None, node.lineno
                )
        elif isinstance(node, ast.ClassDef) and "skip" not in syntax.decorators_of(node):
            lineage = reachable([node], lambda heir: (classes[name] for name in _bases(heir) if name in classes))
            members = {
                getattr(member, "name", ""): member for ancestor in reversed(lineage) for member in ancestor.body
            }
            is_unittest = any(name.endswith("TestCase") for ancestor in lineage for name in _bases(ancestor))
            if is_unittest or (node.name.startswith("Test") and "__init__" not in members):
                yield from _tests_in(list(members.values()), [*place, node.name], classes)


def _bases(node: ast.ClassDef) -> list[str]:
    return list(map(syntax.last_name, node.bases))
