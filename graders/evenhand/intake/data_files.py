"""Collects an upload's data files: those beside the sources, which a program may want to read."""

from contextlib import suppress
from typing import IO

from evenhand.intake import limits
from evenhand.intake.archives import DAMAGE
from evenhand.intake.entries import Entry, UnreadableError
from evenhand.intake.names import plain_suffix
from evenhand.intake.upload import File

NEVER_DATA = frozenset(
    {".class", ".pyc", ".ctxt", ".exe", ".dll", ".so", ".dylib", ".whl", ".egg", ".jmod", ".apk", ".iml"}
    | {".pdf", ".doc", ".docx", ".pptx", ".odt", ".odp", ".pages", ".numbers", ".epub", ".heic", ".mp4", ".mov", ".mkv"}
)
_READ_FOR_EACH_KEPT = 4  # bounds the work of finding the smallest


class DataFiles:
    """Keeps the smallest data files that fit the limits. A large or damaged one is left out, and is no error."""

    def __init__(self) -> None:
        self._files: list[File] = []
        self._files_left = _READ_FOR_EACH_KEPT * limits.MAX_DATA_FILES
        self._bytes_left = _READ_FOR_EACH_KEPT * limits.MAX_ALL_DATA_BYTES

    def read(self, entry: Entry, archives: tuple[str, ...]) -> None:
        if self._wants(entry):
            with suppress(UnreadableError, *DAMAGE), entry.open() as stream:
                self.read_rest(entry, archives, b"", stream)

    def read_rest(self, entry: Entry, archives: tuple[str, ...], head: bytes, stream: IO[bytes]) -> None:
        """Go on with a file whose `head` has been read."""
        if not self._wants(entry):
            return
        self._files_left -= 1
        content = bytearray(head)
        with suppress(UnreadableError, *DAMAGE):
            while len(content) <= limits.MAX_DATA_FILE_BYTES and (chunk := stream.read(limits.MB)):
                content += chunk
            if len(content) <= limits.MAX_DATA_FILE_BYTES:
                self._files.append(File(entry.path, bytes(content), archives))
        self._bytes_left -= len(content)

    def discard_archive(self, archives: tuple[str, ...]) -> None:
        """Forget what came from an archive that has turned out to be damaged."""
        self._files = [file for file in self._files if file.archives[: len(archives)] != archives]

    def kept(self) -> tuple[File, ...]:
        kept: list[File] = []
        room = limits.MAX_ALL_DATA_BYTES
        for file in sorted(self._files, key=lambda file: (file.in_build_folder, len(file.data), file.path)):
            if len(file.data) <= room and len(kept) < limits.MAX_DATA_FILES:
                kept.append(file)
                room -= len(file.data)
        return tuple(sorted(kept, key=lambda file: (file.archives, file.path)))

    def _wants(self, entry: Entry) -> bool:
        has_room = self._files_left > 0 and self._bytes_left > 0 and entry.size <= limits.MAX_DATA_FILE_BYTES
        return has_room and plain_suffix(entry.path) not in NEVER_DATA and "META-INF/" not in entry.path
