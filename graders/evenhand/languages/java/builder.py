"""From a submission's files to a program: its outline, and the classes that the agent loads."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from evenhand.intake import File
from evenhand.languages.java.analysis.annotations import without_annotations
from evenhand.languages.java.analysis.bodies import Body
from evenhand.languages.java.analysis.model import Hierarchy, JavaProgram
from evenhand.languages.java.analysis.outline import inherited_members, outline
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.syntax import Source
from evenhand.languages.java.analysis.tokens import literals, tokenize
from evenhand.languages.java.caveats import missing_libraries, replaced_files
from evenhand.languages.java.hints import suspicions
from evenhand.languages.java.recovery.annotate import marked
from evenhand.languages.java.recovery.partial_build import Rescue
from evenhand.languages.java.recovery.patched_source import Draft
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
        program.sources.append(Source(draft.file, draft.readable))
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


def library_of(supplied: Mapping[str, str]) -> list[File]:
    return [File(path, text.encode()) for path, text in supplied.items() if path.endswith(".java")]


def drafted(files: Sequence[File], library: Sequence[File]) -> tuple[list[Draft], list[Finding]]:
    """The files as the compiler first sees them, and notes on the classes that they declare twice."""
    surveys = [survey(file) for file in (*files, *library)]
    packages, types = {found.package for found in surveys}, {name for found in surveys for name in found.declares}
    drafts = [Draft(file, without_annotations(file.text, packages, types)) for file in files]
    return drafts, list(_drop_copies(drafts, library))


def _needed(files: Sequence[File], declared: Collection[str], library: Sequence[File]) -> list[File]:
    """Those that the declared classes reach, without copies of what the rubric supplies."""
    supplied = {name for file in library for name in qualified_names(file)}
    own = [file for file in files if not (qualified_names(file) and qualified_names(file) <= supplied)]
    needed = [file for file in own if not declared or not set(declared).isdisjoint(survey(file).declares)]
    for file in needed:  # which grows as we go
        needed += [each for each in own if each not in needed and survey(file).refers & set(survey(each).provides)]
    return [file for file in own if file in needed]


def _drop_copies(drafts: Sequence[Draft], library: Sequence[File]) -> Iterator[Finding]:
    """Of two files that declare one class, the rubric's wins, then the one that is named after the class."""
    supplied = {name for file in library for name in qualified_names(file)}
    for package, name in sorted({name for draft in drafts for name in qualified_names(draft.file)}):
        homes = [each for each in drafts if (package, name) in qualified_names(each.file)]
        homes.sort(key=lambda each: each.file.stem != name)
        is_supplied = (package, name) in supplied
        for draft in homes if is_supplied else homes[1:]:
            draft.split(parses=False)
            draft.duplicates += [each for each in draft.pieces if (each.kind, each.name) == ("type", name)]
            if not is_supplied:
                message = f"{name} is also in {draft.file.path}. The one in {homes[0].file.path} was graded."
                yield Finding(message=message, file=draft.file.path)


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
