"""From a submission's files to a program: its outline, and the classes that the agent loads."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from evenhand.intake import File
from evenhand.languages.java.analysis.bodies import Body
from evenhand.languages.java.analysis.model import Hierarchy, JavaProgram
from evenhand.languages.java.analysis.outline import inherited_members, outline
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.syntax import JavaSource
from evenhand.languages.java.analysis.tokens import literals, tokenize
from evenhand.languages.java.caveats import missing_libraries, replaced_files
from evenhand.languages.java.hints import suspicions
from evenhand.languages.java.recovery.annotate import marked
from evenhand.languages.java.recovery.partial_build import Rescue, drafted, library_of
from evenhand.result import Finding


def build(files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> JavaProgram:
    library = library_of(supplied)
    own = _needed(files, declared, library)
    program = JavaProgram(own, [], {"classes": {}, "files": {}})
    if not own:
        return program
    drafts, program.notes = drafted(own, library)
    rescue = Rescue(drafts, library)
    compiled = rescue.compile()
    for each in compiled:
        if each["source"] >= len(library):
            program.code["files"][each["name"]] = own[each["source"] - len(library)].path
        program.code["classes"][each["name"]] = each["bytes"]
    for draft in drafts:
        program.sources.append(JavaSource(draft.file, draft.readable))
        program.classes += marked(list(outline(program.sources[-1])), draft)
    program.problems = rescue.blame.problems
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
    """Those that the declared classes reach, without copies of what the rubric supplies."""
    supplied = {name for file in library for name in qualified_names(file)}
    own = [file for file in files if not (qualified_names(file) and qualified_names(file) <= supplied)]
    needed = [file for file in own if not declared or not set(declared).isdisjoint(survey(file).declares)]
    for file in needed:  # which grows as we go
        needed += [each for each in own if each not in needed and survey(file).refers & set(survey(each).provides)]
    return [file for file in own if file in needed]


def _misnamed_files(program: JavaProgram) -> Iterator[Finding]:
    stems = {file.path: file.stem for file in program.files}
    for each in Hierarchy(program).classes:
        if each.public and not each.outer and each.name != stems[each.file]:
            message = f"{each.name} is public, so javac needs it to be in a file named {each.name}.java."
            yield Finding(message=f"{message} It was graded all the same.", file=each.file, line=each.line)


def _add_inherited(program: JavaProgram, inherited: Mapping[str, Sequence[Mapping[str, str]]]) -> None:
    """What comes from the student's own classes is in their outlines already."""
    for owner in Hierarchy(program).classes:
        foreign = [member for member in inherited.get(owner.id, ()) if member["from"] not in program.code["files"]]
        if foreign:
            owner.inherited = inherited_members(owner, [member["declaration"] for member in foreign])


def _describe_bodies(hierarchy: Hierarchy, supplied: set[str]) -> None:
    for owner in hierarchy.classes:
        for member, node in owner.written:
            body = Body(hierarchy, owner, member, node)
            body.describe()
            member.suspicions = suspicions(body)
        if hierarchy.foreign_parents(owner.name) & supplied and owner.extends:
            for each in hierarchy.members(owner.name):
                if (each.name, each.kind, each.parameters) == ("run", "method", ()):
                    owner.runnable = each.customary = True
