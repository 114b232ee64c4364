"""The limits on an upload. Bytes are counted as they arrive, because an archive's headers can lie."""

import time
from dataclasses import dataclass, field

MB = 1_000_000
MAX_SOURCE_BYTES = 5 * MB
MAX_ALL_SOURCE_BYTES = 30 * MB
MAX_DATA_FILE_BYTES = 10 * MB
MAX_ALL_DATA_BYTES = 20 * MB
MAX_DATA_FILES = 500
MAX_INNER_ARCHIVE_BYTES = 80 * MB  # held in memory at one time
MAX_UNPACKED_BYTES = 250 * MB
MAX_OPENED_FILES = 5_000
MAX_ENTRIES = 50_000
MAX_NESTING = 6
MAX_PATH_LENGTH = 1_000
MAX_CPU_SECONDS = 10  # a backstop for an archive that is built to be slow, rather than large


class LimitError(Exception):
    """An upload is past a limit. The message completes the sentence "The upload ..."."""


@dataclass
class UploadBudget:
    """What one upload has used so far."""

    entries: int = 0
    opened: int = 0
    unpacked: int = 0
    started: float = field(default_factory=time.thread_time)

    def list_entries(self, count: int) -> None:
        self.entries += count
        if self.entries > MAX_ENTRIES:
            raise LimitError("holds too many files and folders to list")

    def open_file(self) -> None:
        self.opened += 1
        if self.opened > MAX_OPENED_FILES:
            raise LimitError(f"holds more than {MAX_OPENED_FILES:,} files")

    def unpack(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > MAX_UNPACKED_BYTES:
            raise LimitError("is too large once unpacked")
        self.check_time()

    def check_time(self) -> None:
        if time.thread_time() - self.started > MAX_CPU_SECONDS:
            raise LimitError("takes too long to unpack")
