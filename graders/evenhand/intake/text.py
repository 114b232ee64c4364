"""Turns bytes into text. This is the only place where an encoding is guessed."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each code page that is added makes a wrong guess likelier for the others.
_FILE_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp1253", "cp932", "cp949", "gb18030")


def encoding_of(data: bytes, candidates: tuple[str, ...] = _FILE_ENCODINGS) -> str:
    """The codec of `data`. With a byte order mark it is `utf-8-sig`, `utf-16` or `utf-32`.

    Bytes that look like no text at all, such as code with many control characters, count as UTF-8.
    """
    import chardet  # slow to import, and many commands read no file

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False)
    return guess["encoding"] or "utf-8"


def decode_text(data: bytes) -> str:
    """The text of a file, with `\\n` for every line ending and no byte order mark. This never fails."""
    text = data.decode(encoding_of(data), "replace")
    # Ctrl-Z is how old Windows tools end a file.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def decode_name(raw: bytes, code_page: str = "cp1252") -> str:
    """A file's name, from UTF-8 or `code_page`. A name is too short to choose among several code pages."""
    # ASCII skips the call, since an upload may have 50,000 names.
    return raw.decode("ascii" if raw.isascii() else encoding_of(raw, ("utf-8", code_page)), "replace")


def line_that_spoils_utf8(data: bytes) -> int | None:
    """In a file that is partly UTF-8, the number of the first line that is not. No one encoding reads both parts."""
    if b"\0" in data:
        return None  # UTF-16 or UTF-32
    has_utf8, spoilt = False, None
    for number, line in enumerate(data.splitlines(), 1):
        if not line.isascii():
            readable = line.decode("utf-8", "ignore")
            stray_bytes = len(line) - len(readable.encode())
            # A code page makes a few characters of UTF-8 by chance, among many more stray bytes.
            has_utf8 |= sum(not character.isascii() for character in readable) >= stray_bytes
            if stray_bytes and not spoilt:
                spoilt = number
    return spoilt if has_utf8 else None
