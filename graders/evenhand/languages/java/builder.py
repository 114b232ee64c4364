"""Builds a submission's files into a program: its outline, and the classes that the agent loads."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from evenhand.intake import File
from evenhand.languages.graph import reachable
from evenhand.languages.java.analysis.bodies import JavaBody
from evenhand.languages.java.analysis.model import Hierarchy, JavaProgram
from evenhand.languages.java.analysis.outline import inherited_members, outline
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.syntax import JavaSource
from evenhand.languages.java.analysis.tokens import literals, tokenize
from evenhand.languages.java.caveats import missing_libraries, replaced_files
from evenhand.languages.java.hints import hints_for
from evenhand.languages.java.recovery.annotate import annotate
from evenhand.languages.java.recovery.partial_build import PartialBuild, library_of, prepare_sources
from evenhand.result import Finding


def build(files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> JavaProgram:
    library = library_of(supplied)
    own = _needed(files, declared, library)
    program = JavaProgram(own, [], {"classes": {}, "files": {}})
    if not own:
        return program
    sources, program.notes = prepare_sources(own, library)
    partial = PartialBuild(sources, library)
    compiled = partial.compile()
    for binary in compiled:
        if binary["source"] >= len(library):
            program.code["files"][binary["name"]] = own[binary["source"] - len(library)].path
        program.code["classes"][binary["name"]] = binary["bytes"]
    for source in sources:
        program.sources.append(JavaSource(source.file, source.readable))
        program.classes += annotate(list(outline(program.sources[-1])), source)
    program.problems = partial.blame.problems
    for found in program.classes:
        if found.id not in program.code["classes"]:  # as when its package line had to go
            found.broken = found.broken or found.flawed
    program.literals = frozenset(value for file in own for value in literals(tokenize(file.text)))
    program.notes += _misnamed_files(program)
    _describe_bodies(Hierarchy(program), {name for file in library for name in survey(file).declares})
    _add_inherited(program, {found["name"]: found["inherited"] for found in compiled})
    program.caveats += [*replaced_files(program, files, library), *missing_libraries(program, library)]
    return program


def _needed(files: Sequence[File], declared: Collection[str], library: Sequence[File]) -> list[File]:
    """The files that the declared classes reach, without copies of what the rubric supplies."""
    supplied = {name for file in library for name in qualified_names(file)}
    own = [file for file in files if not (qualified_names(file) and qualified_names(file) <= supplied)]
    graded = [file for file in own if not declared or not set(declared).isdisjoint(survey(file).declares)]
    needed = reachable(graded, lambda user: (file for file in own if survey(user).refers & set(survey(file).provides)))
    return [file for file in own if file in needed]


def _misnamed_files(program: JavaProgram) -> Iterator[Finding]:
    stems = {file.path: file.stem for file in program.files}
    for found in Hierarchy(program).classes:
        if found.public and not found.outer and found.name != stems[found.file]:
            message = f"{found.name} is public, so javac needs it to be in a file named {found.name}.java."
            yield Finding(message=f"{message} It was graded all the same.", file=found.file, line=found.line)


def _add_inherited(program: JavaProgram, inherited: Mapping[str, Sequence[Mapping[str, str]]]) -> None:
    """Give each class the members that it inherits from the JDK or from the rubric's classes."""
    for owner in Hierarchy(program).classes:
        foreign = [member for member in inherited.get(owner.id, ()) if member["from"] not in program.code["files"]]
        if foreign:
            owner.inherited = inherited_members(owner, [member["declaration"] for member in foreign])


def _describe_bodies(hierarchy: Hierarchy, supplied: set[str]) -> None:
    for owner in hierarchy.classes:
        for member, node in owner.written:
            body = JavaBody(hierarchy, owner, member, node)
            body.describe()
            member.suspicions = hints_for(body)
        if hierarchy.foreign_parents(owner.name) & supplied and owner.extends:
            for method in hierarchy.members(owner.name):
                if (method.name, method.kind, method.parameters) == ("run", "method", ()):
                    owner.runnable = method.customary = True
