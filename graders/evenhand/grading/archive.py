"""The archive that is handed in: its name, an upload as if it were packed, and writing a zip."""

import io
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import replace

from evenhand.intake import Upload
from evenhand.languages import language_named
from evenhand.rubric.course import Assignment


def archive_name(assignment: Assignment, language: str) -> str:
    """What to call the archive to hand in. Where the rubric asks for none, a zip is what any LMS takes."""
    stem = assignment.rubric.archive
    return f"{stem}{language_named(language).archives[0]}" if stem else f"{assignment.name}.zip"


def as_handed_in(upload: Upload, assignment: Assignment, language: str) -> Upload:
    """The same sources inside an archive, if the rubric asks for one."""
    if not assignment.rubric.archive:
        return upload
    name = archive_name(assignment, language)
    return replace(upload, files=tuple(replace(file, archives=(name, *file.archives)) for file in upload.files))


def zipped(files: Mapping[str, bytes], comment: bytes = b"", executables: Collection[str] = ()) -> bytes:
    """A zip of `files`, in their order. The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = comment
        for name, data in files.items():
            member = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the mode holds even if the zip is made on Windows
            member.external_attr = (0o100755 if name in executables else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
