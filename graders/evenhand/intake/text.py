"""Bytes to text, for files and names that do not say how they are encoded."""

import codecs
import re

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Windows itself reads the five bytes that its code page leaves out as Latin-1.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_STRAY_BYTES = {0xDC00 + byte: _WINDOWS_1252[byte] for byte in range(128, 256)}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"]
_SAMPLE_BYTES = 16_384


def decode_text(data: bytes) -> str:
    """The text of a file, with `\\n` for every line ending and no byte order mark. This never fails."""
    # Ctrl-Z is how old Windows tools end a file.
    return _decode(data).lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def decode_name(raw: bytes) -> str:
    """A file's name: UTF-8, or else the Western code page that makes the most letters of it."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        readings = [raw.decode(code_page, "replace") for code_page in ("cp850", "cp1252")]
        # A capital in the middle of a word is the sign of a wrong guess.
        return max(readings, key=lambda name: len(re.findall("[ß-öø-ÿ]|(?<![a-z])[À-ÖØ-Þ](?![a-z]*[À-Þ])", name)))


def _decode(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    mostly_utf8 = data.decode("utf-8", "surrogateescape")
    well_formed = len(data.decode("utf-8", "ignore")) - len(data.decode("ascii", "ignore"))
    stray = len(data) - len(data.decode("utf-8", "ignore").encode())
    if well_formed > stray:
        return mostly_utf8.translate(_STRAY_BYTES)
    if encoding := _other_script(data):
        return data.decode(encoding, "replace")
    return data.decode("latin-1").translate(_WINDOWS_1252)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Code is mostly ASCII, so in UTF-16 many bytes on one side of each pair are zero.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _other_script(data: bytes) -> str | None:
    """Western accents stand alone or in pairs. Only whole words of high bytes are evidence of another script."""
    sample = b"\n".join(line.strip() for line in data.splitlines() if not line.isascii())
    if len(sample) > _SAMPLE_BYTES:
        sample = sample[:_SAMPLE_BYTES].rpartition(b"\n")[0]
    in_words = b"".join(re.findall(rb"[\x80-\xff]{3,}", sample))
    high = len(sample) - len(sample.decode("ascii", "ignore"))
    if len(set(in_words)) < 10 or len(in_words) < high / 3:
        return None
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS, preemptive_behaviour=False).best()
    return guess.encoding if guess else None
