"""Sets aside an archive that a later one replaces, so that two versions of the work are never mixed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from evenhand.intake.names import base_name, split_archive_copy
from evenhand.intake.upload import File, Upload

Archive = tuple[str, ...]  # its path, after those of the archives that hold it


def without_earlier_copies(upload: Upload) -> Upload:
    """Of `work.zip` and `work (1).zip`, keep the second. Only the names tell their order."""
    copies: dict[tuple[Archive, str, str], dict[int, Archive]] = defaultdict(dict)
    for archive in sorted({file.archives for file in upload.files if file.archives}):
        folder, _, name = archive[-1].rpartition("/")
        original, number = split_archive_copy(name)
        copies[archive[:-1], folder, original][number] = archive
    for numbered in copies.values():
        *older, latest = (numbered[number] for number in sorted(numbered))
        for earlier in older:
            upload = _without_replaced(upload, earlier, latest)
    return upload


def without_earlier_uploads(upload: Upload, names: Sequence[str]) -> Upload:
    """Keep the later of two versions, whatever they are called. `names` are the uploaded files, earliest first."""
    outermost = {file.archives[0] for file in upload.files if file.archives}
    archives = [name for name in names if name in outermost]
    for earlier, later in combinations(archives, 2):
        upload = _without_replaced(upload, (earlier,), (later,))
    for archive in archives:
        before = names[: names.index(archive)]
        loose = [file for file in upload.files if not file.archives and file.path in before]
        inside = _held_by(upload.files, (archive,))
        if loose and _names(loose) <= _names(inside) and not _contents(loose) <= _contents(inside):
            upload = _without(upload, loose, ", ".join(file.name for file in loose), archive)
    return upload


def _without_replaced(upload: Upload, earlier: Archive, later: Archive) -> Upload:
    """An archive is replaced by one with half of its sources' names, or by a namesake with any of them."""
    old, new = _held_by(upload.files, earlier), _held_by(upload.files, later)
    shared = _names(old) & _names(new)
    if not shared:
        return upload
    first, second = base_name(earlier[-1]), base_name(later[-1])
    if 2 * len(shared) >= len(_names(old)) or _title(first) == _title(second):
        return _without(upload, [*old, *_held_by(upload.data_files, earlier)], first, second)
    note = f"{first} and {second} both hold {min(shared)}. They were graded together, as parts of one submission."
    return replace(upload, notes=(*upload.notes, note))


def _without(upload: Upload, files: Collection[File], earlier: str, later: str) -> Upload:
    dropped = set(files)
    return replace(
        upload,
        files=tuple(file for file in upload.files if file not in dropped),
        data_files=tuple(file for file in upload.data_files if file not in dropped),
        notes=(*upload.notes, f"The later {later} was graded in place of {earlier}."),
    )


def _title(archive: str) -> str:
    """What `work.zip`, `work-1.v2.zip` and `work.tar.gz` share."""
    return split_archive_copy(archive)[0].partition(".")[0]


def _held_by(files: Iterable[File], archive: Archive) -> list[File]:
    return [file for file in files if file.archives[: len(archive)] == archive]


def _names(files: Iterable[File]) -> set[str]:
    return {file.plain_name.lower() for file in files} - {"__init__.py"}


def _contents(files: Iterable[File]) -> set[bytes]:
    return {file.data for file in files}
