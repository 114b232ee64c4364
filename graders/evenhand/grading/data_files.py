"""Filling a program's working folder with the course's data and the student's own files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from evenhand.grading.identify import Submission
from evenhand.intake import File, Upload, limits
from evenhand.languages.outline import Program
from evenhand.result import Finding
from evenhand.sandbox import Folder, Given, can_write

_RESOURCE_FOLDER = re.compile(r"(?:.*/)?(?:resources|res)/")  # which a build tool puts on the class path
_RELATIVE_PATH = re.compile(r"(?:\.\.?[/\\])?(?:\w[\w .()-]{0,99}[/\\]){0,5}\w[\w .()-]{0,99}")
_MAY_WRITE = re.compile(r"\bopen\s*\(|File|PrintWriter|\bwrite_|mkdir|makedirs|tempfile|shutil|sqlite|shelve|filename")
_WHAT_IS_KEPT = (
    f"the grader keeps no archives or documents, no file over {limits.MAX_DATA_FILE_BYTES // limits.MB} MB, "
    f"and at most {limits.MAX_DATA_FILES} files or {limits.MAX_ALL_DATA_BYTES // limits.MB} MB in all"
)
_COMPILED = (".class", ".pyc")
_MOST_BASES = 12
_MOST_CAVEATS = 5


def furnish(folder: Folder, submission: Submission, program: Program) -> list[str]:
    """Fill `folder`, and add to the program's caveats where it may miss something.

    Returns the files that were left out with no caveat, since the code does not seem to need them.
    """
    course = _course_files(submission.assignment.data)
    literals = sorted(literal for literal in program.literals if isinstance(literal, str))
    names = _names(submission.upload, program.files)
    names |= _other_spellings(names, literals, submission.upload)
    by_file = defaultdict(list)
    for name, file in names.items():
        by_file[file].append(name)
    # The course's file wins under all the names of the student's.
    own = [
        Given(tuple(aliases), next((course[name] for name in aliases if name in course), file.data))
        for file, aliases in by_file.items()
    ]
    given = [Given((name,), content) for name, content in course.items()]
    folder.give([*given, *own], {str(PurePosixPath(file.path).parent) for file in program.files})
    present = {*course, *names}
    left_out = [name for name in submission.upload.others if name not in present and not name.endswith(_COMPILED)]
    needed = _may_be_needed(left_out, literals)[:_MOST_CAVEATS]
    program.caveats += [_not_kept(name, submission.upload) for name in needed]
    if not can_write() and any(_MAY_WRITE.search(file.text) for file in program.files):
        message = "Your code seems to use files, and on this machine the grader cannot let it write any."
        program.caveats.append(Finding(message=message))
    return [name for name in left_out if name not in needed]


def _course_files(data: Path | None) -> dict[str, bytes]:
    if data is None:
        return {}
    return {path.relative_to(data).as_posix(): path.read_bytes() for path in sorted(data.rglob("*")) if path.is_file()}


def _names(upload: Upload, sources: Sequence[File]) -> dict[str, File]:
    """Each file's path from every folder that the program may have been run in: the sources', and those above."""
    archives = {source.archives for source in sources}
    files = sorted(upload.data_files, key=lambda file: file.archives not in archives)
    homes = sorted({PurePosixPath(source.path).parent for source in sources})
    above = sorted({base for home in homes for base in (home, *home.parents)}, key=lambda base: (len(base.parts), base))
    prefixes = ["", *(f"{base}/" for base in above[1:][-_MOST_BASES:])]
    names: dict[str, File] = {}
    for prefix in prefixes:
        for file in files:
            if file.path.startswith(prefix):
                names.setdefault(file.path.removeprefix(prefix), file)
    for file in files:
        if resources := _RESOURCE_FOLDER.match(file.path):
            names.setdefault(file.path[resources.end() :], file)
    for home in homes[:_MOST_BASES]:
        for file in files:
            path = PurePosixPath(file.path)
            if home.parts and path.is_relative_to(home.parent):
                names.setdefault(f"../{path.relative_to(home.parent)}", file)
    return names


def _other_spellings(names: dict[str, File], literals: Sequence[str], upload: Upload) -> dict[str, File]:
    """Paths in the code that worked at home: Windows and macOS ignore case, and an LMS drops folders and adds marks."""
    by_lower_case = {name.lower(): file for name, file in names.items()}
    copies = sorted(upload.data_files, key=lambda file: file.copy_number) if upload.flattened else []
    by_plain_name = {file.plain_name.lower(): file for file in copies}
    spellings = {file.plain_name: file for file in copies if file.plain_name not in names}
    for literal in filter(_RELATIVE_PATH.fullmatch, literals):
        path = literal.replace("\\", "/").removeprefix("./").lower()
        file = by_lower_case.get(path) or by_plain_name.get(PurePosixPath(path).name)
        if file and literal.removeprefix("./") not in names:
            spellings[literal] = file
    return spellings


def _may_be_needed(left_out: Sequence[str], literals: Sequence[str]) -> list[str]:
    """The files whose name, folder or suffix is in the code."""
    parts = {part for literal in literals for part in re.split(r"[/\\*]", literal.lower()) if part}
    paths = {name: PurePosixPath(name.lower()) for name in left_out}
    return [name for name, path in paths.items() if parts & {path.name, path.suffix, path.parent.name}]


def _not_kept(name: str, upload: Upload) -> Finding:
    obstacle = dict(upload.obstacles).get(name)
    why = f"it is {obstacle}" if obstacle else _WHAT_IS_KEPT
    return Finding(message=f"Your code may need {name}, which was not there when it ran: {why}.")
