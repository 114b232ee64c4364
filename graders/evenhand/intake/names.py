"""Makes paths harmless, and strips from names what browsers and LMSs add."""

import re
import unicodedata

_COPY_MARK = re.compile(r"(?:-(\d{1,3})| ?\((\d{1,3})\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE)
_SUFFIX = re.compile(r"\.[a-z]{1,5}$", re.IGNORECASE)
_ALREADY_CLEAN = re.compile(r"\w[\w .$-]*(?:/\w[\w .$-]*)*", re.ASCII)  # most paths, and far quicker to tell
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean_path(path: str) -> str:
    """`path` as a relative POSIX path with composed accents, no drive, no `..` and no control characters."""
    if _ALREADY_CLEAN.fullmatch(path):
        return path
    path = _UNPRINTABLE.sub("_", unicodedata.normalize("NFC", path)).replace("\\", "/")
    parts = (part for part in path.split("/") if part not in ("", ".", ".."))
    return "/".join(part.replace(":", "_") if part[1:2] == ":" else part for part in parts if part[1:] != ":")


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def plain_suffix(path: str) -> str:
    """The last suffix of the plain name, or an empty string."""
    name = base_name(path)
    if name.count(".") > 1:
        name = split_copy(name)[0]
    stem, dot, suffix = name.rpartition(".")
    return dot + suffix.lower() if stem else ""


def split_copy(name: str) -> tuple[str, int]:
    """`Card (2).JAVA.txt` is `Card.java`, copy 2."""
    stem, _, last = name.rpartition(".")
    if not stem:
        return name, 0
    suffix = f".{last.lower()}"
    stem, number = _without_marks(stem)
    while (inner := _SUFFIX.search(stem)) and inner.start():
        if suffix in (".txt", inner[0].lower()):
            suffix = inner[0].lower()
        elif inner[0].lower() == ".tar":
            suffix = ".tar" + suffix
        else:
            break
        stem, inner_number = _without_marks(stem[: inner.start()])
        number = max(number, inner_number)
    return stem + suffix, number


def split_archive_copy(name: str) -> tuple[str, int]:
    """Like `split_copy`, with a mark before any dot: `Work-1.v2.zip` is `work.v2.zip`, copy 1."""
    name, last = split_copy(name)
    pieces = [_without_marks(piece) for piece in name.lower().split(".")]
    return ".".join(piece for piece, _ in pieces), max(last, *(number for _, number in pieces))


def _without_marks(stem: str) -> tuple[str, int]:
    number = 0
    while (mark := _COPY_MARK.search(stem, max(0, len(stem) - 40))) and mark.start():
        stem, number = stem[: mark.start()], max(number, int(mark[1] or mark[2] or 0))
    return stem, number
