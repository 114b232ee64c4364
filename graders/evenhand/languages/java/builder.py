"""Builds a submission's files into a program: its outline, and the classes that the agent loads."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.java.analysis.bodies import JavaBody
from evenhand.languages.java.analysis.model import Hierarchy, JavaProgram
from evenhand.languages.java.analysis.outline import fill_in_type_variables, inherited_members, outline
from evenhand.languages.java.analysis.survey import files_reached, qualified_names, survey
from evenhand.languages.java.analysis.syntax import JavaSource
from evenhand.languages.java.analysis.tokens import literals, tokenize
from evenhand.languages.java.caveats import missing_libraries, replaced_files
from evenhand.languages.java.hints import hints_for
from evenhand.languages.java.recovery.annotate import annotate
from evenhand.languages.java.recovery.course_errors import as_unmet, seeing
from evenhand.languages.java.recovery.partial_build import COURSE, PartialBuild, prepare_sources
from evenhand.languages.java.recovery.patched_source import PatchedSource
from evenhand.languages.java.toolchain.compiler import library_of
from evenhand.languages.java.toolchain.jars import classes_in
from evenhand.result import Finding, Problem


def build(
    files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str], environment: Environment
) -> JavaProgram:
    library = library_of(supplied)
    own = _needed(files, declared, library)
    program = JavaProgram(own, [], {"classes": {}, "files": {}})
    if environment.jars:
        program.code["jars"] = list(map(str, environment.jars))
    if not own and not library:
        return program
    sources, program.notes = prepare_sources(own, library)
    partial = PartialBuild(sources, seeing(library, own), environment)
    compiled = partial.compile()
    for binary in compiled:
        if binary["source"] >= len(library):
            program.code["files"][binary["name"]] = own[binary["source"] - len(library)].path
        program.code["classes"][binary["name"]] = binary["bytes"]
    program.problems = [problem for problem in partial.blame.problems if not _is_the_courses(problem)]
    program.unmet = [as_unmet(problem) for problem in partial.blame.problems if _is_the_courses(problem)]
    _outline_own(program, sources)
    _outline_supplied(program, [source.file for source in partial.supplied], environment.expected)
    hierarchy = Hierarchy(program)
    fill_in_type_variables(hierarchy, declared)
    given = {name for file in library for name in survey(file).declares}
    _describe_bodies(hierarchy, given | {name.rpartition(".")[2] for name in classes_in(environment.jars)})
    _add_inherited(program, {found["name"]: found["inherited"] for found in compiled})
    program.literals = frozenset(value for file in own for value in literals(tokenize(file.text)))
    program.notes += [*_misnamed_files(program), *_void_constructors(program)]
    program.caveats += [*replaced_files(program, files, library), *missing_libraries(program, library)]
    return program


def _outline_own(program: JavaProgram, sources: Sequence[PatchedSource]) -> None:
    for source in sources:
        program.sources.append(JavaSource(source.file, source.readable))
        program.classes += annotate(list(outline(program.sources[-1])), source)
    for found in program.classes:
        if found.id not in program.code["classes"]:  # as when its package line had to go
            found.broken = found.broken or found.flawed


def _outline_supplied(program: JavaProgram, library: Sequence[File], expected: frozenset[str]) -> None:
    """Outline the course's files that declare a class of the rubric's, which a check may then use."""
    wanted = [file for file in library if expected & set(survey(file).declares)]
    program.supplied = [found for file in wanted for found in outline(JavaSource(file, file.text))]
    for found in program.supplied:
        if found.id not in program.code["classes"]:
            lacks = [problem for problem in program.unmet if problem.file == found.file] or program.unmet
            found.broken = Problem(message=lacks[0].message) if lacks else None


def _is_the_courses(problem: Problem) -> bool:
    return (problem.file or "").startswith(COURSE)


def _needed(files: Sequence[File], declared: Collection[str], library: Sequence[File]) -> list[File]:
    """The files that the declared classes or the course's reach, without copies of what the rubric supplies."""
    supplied = {name for file in library for name in qualified_names(file)}
    own = [file for file in files if not (qualified_names(file) and qualified_names(file) <= supplied)]
    graded = [file for file in own if not declared or not set(declared).isdisjoint(survey(file).declares)]
    used = {name for file in library for name in survey(file).refers}
    graded += [file for file in own if file not in graded and used & set(survey(file).provides)]
    needed = files_reached(graded, own)
    return [file for file in own if file in needed]


def _misnamed_files(program: JavaProgram) -> Iterator[Finding]:
    stems = {file.path: file.stem for file in program.files}
    for found in Hierarchy(program).classes:
        if found.public and not found.outer and found.name != stems[found.file]:
            message = f"{found.name} is public, so javac needs it to be in a file named {found.name}.java."
            yield Finding(message=f"{message} It was graded all the same.", file=found.file, line=found.line)


def _void_constructors(program: JavaProgram) -> Iterator[Finding]:
    """Notes on `void Card(...)`, which leaves a class without the constructor that it seems to have."""
    for found in program.classes:
        for member in found.members:
            if (member.kind, member.name) == ("method", found.name):
                message = f"{found.name}(...) has a return type, so it is no constructor."
                yield Finding(message=message, file=member.file, line=member.line)


def _add_inherited(program: JavaProgram, inherited: Mapping[str, Sequence[Mapping[str, str]]]) -> None:
    """Give each class the members that it inherits from the JDK or from the rubric's classes."""
    for owner in Hierarchy(program).classes:
        foreign = [member for member in inherited.get(owner.id, ()) if member["from"] not in program.code["files"]]
        if foreign:
            owner.inherited = inherited_members(owner, [member["declaration"] for member in foreign])


def _describe_bodies(hierarchy: Hierarchy, supplied: set[str]) -> None:
    """Read each member's code. A class that extends one of the `supplied` and has `run` is a program."""
    for owner in hierarchy.classes:
        for member, node in owner.written:
            body = JavaBody(hierarchy, owner, member, node)
            body.describe()
            member.suspicions = hints_for(body)
        if hierarchy.foreign_parents(owner.name) & supplied and owner.extends:
            for method in hierarchy.members(owner.name):
                if (method.name, method.kind, method.parameters) == ("run", "method", ()):
                    owner.runnable = method.customary = True
