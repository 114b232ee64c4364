"""A quick look at one file, to decide whether it counts."""

import ast
from collections.abc import Iterator

from evenhand.languages.outline import Survey
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.demo import is_runnable
from evenhand.languages.python.analysis.source import PythonSource

_TEST_FRAMEWORKS = {"unittest", "pytest", "nose", "nose2"}
# For each kind of node that holds a name, the attribute that has it.
_NAME_ATTRIBUTES = {
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.alias), "name"),
    **dict.fromkeys((ast.arg, ast.keyword), "arg"),
    ast.Name: "id",
    ast.Attribute: "attr",
    ast.ImportFrom: "module",
}


def survey(source: PythonSource) -> Survey:
    return Survey(
        declares=source.type_names,
        provides=(source.import_name,),
        refers=source.refers | source.libraries,  # a file of the student's may have a library's name
        mentions=_mentions(source),
        package=source.package,
        runnable=is_runnable(source),
        is_test=bool(_TEST_FRAMEWORKS & source.origins),
        functions=_functions(source),
        methods=frozenset(_perhaps_functions(source)),
    )


def _mentions(source: PythonSource) -> frozenset[str]:
    names = {getattr(node, _NAME_ATTRIBUTES[type(node)]) for node in source.nodes if type(node) in _NAME_ATTRIBUTES}
    broken = (syntax.words_in(span.text) for span in source.breaks.values())
    return frozenset().union(*(name.split(".") for name in names if name), *broken)


def _functions(source: PythonSource) -> frozenset[str]:
    """The names of its static methods, and of the functions that it defines by `def` or by assignment."""
    routines = syntax.only(ast.FunctionDef, source.nodes)
    static = [node.name for node in routines if syntax.decorators_of(node) & {"staticmethod", "classmethod"}]
    defined = [node.name for node in source.statements if isinstance(node, syntax.Function)]
    return frozenset([*static, *defined, *source.assigned_functions])


def _perhaps_functions(source: PythonSource) -> Iterator[str]:
    """The names that may hold a function, as in `spell = WORDS.get`. Only running the file can tell."""
    for target, value in (pair for node in source.statements for pair in syntax.targets_of(node)):
        if isinstance(target, ast.Name) and isinstance(value, ast.Attribute | ast.Call | ast.Name | ast.Subscript):
            yield target.id
