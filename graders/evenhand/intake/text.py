"""Turns bytes into text. This is the only place where an encoding is guessed."""

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each code page that is added makes a wrong guess likelier for the others.
_FILE_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp1253", "cp932", "cp949", "gb18030")
_NAME_ENCODINGS = ("utf-8", "cp850")  # a name is too short to tell two code pages apart
# From the characters by which "surrogateescape" stands for bytes, to what those bytes mean in Windows-1252.
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def encoding_of(data: bytes, candidates: tuple[str, ...] = _FILE_ENCODINGS) -> str:
    """The codec of `data`. With a byte order mark it is `utf-8-sig`, `utf-16` or `utf-32`.

    Bytes that look like no text at all, such as code with many control characters, count as UTF-8.
    """
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False)
    return guess["encoding"] or "utf-8"


def decode_text(data: bytes) -> str:
    """The text of a file, with `\\n` for every line ending and no byte order mark. This never fails."""
    encoding = encoding_of(data)
    if encoding == "cp1252":
        # One pasted accent makes a UTF-8 file Windows-1252. Its "♠" must stay a spade, or points are lost.
        text = data.decode("utf-8", "surrogateescape").translate(_WINDOWS_1252)
    else:
        text = data.decode(encoding, "replace")
    # Ctrl-Z is how old Windows tools end a file.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def decode_name(raw: bytes) -> str:
    """A file's name, from UTF-8 or from the code page in which Western Windows writes a zip."""
    # Most names are ASCII, and an upload may have 50,000.
    return raw.decode("ascii" if raw.isascii() else encoding_of(raw, _NAME_ENCODINGS), "replace")
