import gzip
import struct
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commands import write
from evenhand.errors import InputError
from evenhand.intake import limits, read_upload
from intake.packing import CARD, SUFFIXES, gather, paths, tarred, zipped

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
SAMPLE = {"a/Card.java": CARD * 9, "a/é.py": b"pass\n", "lib.jar": zipped({"Deck.java": b"class Deck {}"})}


@pytest.fixture(scope="module")
def bomb():
    return zipped({"Card.java": bytes(limits.MAX_SOURCE_BYTES + 1)})


def declaring(data, size):
    field = data.rindex(b"PK\x01\x02") + 24
    return data[:field] + struct.pack("<I", size) + data[field + 4 :]


def test_a_bomb_is_refused_however_it_is_wrapped(bomb):
    for files in (
        {"work.zip": bomb},
        {"work.jar": bomb},
        {"work.jar": zipped({"A.java": CARD, "inner.jar": bomb})},
        {"work.zip": declaring(bomb, 10)},
        {"Good.java": CARD, "work.tgz": tarred({"inner.zip": bomb}, "gz")},
    ):
        with pytest.raises(InputError, match=r"ada holds a source file of more than 5 MB, Card\.java\. Hand in only"):
            gather(files)


def test_a_declared_bomb_is_refused_unread():
    member = tarfile.TarInfo("zeros.bin")
    member.size = 4_000_000_000
    for data in (gzip.compress(member.tobuf()), declaring(zipped({"zeros.bin": b""}), member.size)):
        with pytest.raises(InputError, match="too large once unpacked"):
            gather({"work": data})


def test_a_long_index_is_refused_whatever_count_it_claims():
    data = zipped({"a.png": b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    index = data[start:end] * (limits.MAX_ENTRIES + 1)
    data = data[:start] + index + data[end : end + 12] + struct.pack("<IIH", len(index), start, 0)
    with pytest.raises(InputError, match="too many files"):
        gather({"work.zip": data})


def test_nesting():
    data = zipped({"Card.java": CARD})
    for _ in range(limits.MAX_NESTING - 1):
        data = zipped({"inner.zip": data})
    assert paths(gather({"work.zip": data})) == ["Card.java"]
    with pytest.raises(InputError, match="nested more than 6 deep"):
        gather({"work.zip": zipped({"inner.zip": data})})


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_ENTRIES", 9, "too many files"),
        ("MAX_OPENED_FILES", 9, "more than 9 files"),
        ("MAX_ALL_SOURCE_BYTES", 100, "of source files"),
        ("MAX_UNPACKED_BYTES", 100, "too large once unpacked"),
        ("MAX_CPU_SECONDS", -1, "takes too long"),
    ],
)
def test_each_limit_holds_in_folders_and_archives(tmp_path, monkeypatch, limit, value, message):
    files = {f"Card{n}.java": CARD for n in range(10)}
    write(tmp_path, {"work.zip": zipped(files), "work.tgz": tarred(files, "gz")})
    write(tmp_path / "work", files)
    monkeypatch.setattr(limits, limit, value)
    for name in ("work", "work.zip", "work.tgz"):
        with pytest.raises(InputError, match=message):
            read_upload(tmp_path / name, SUFFIXES)


def test_an_oversized_name_is_refused():
    for length, message in ((2_000, "a path of more than"), (50_000, "oversized header")):
        with pytest.raises(InputError, match=message):
            gather({"work.tgz": tarred({"a" * length: b""}, "gz")})


def test_clutter_does_not_count(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPENED_FILES", 2)
    clutter = {f"{folder}/{n}.py": b"" for folder in ("env/lib", ".git") for n in range(5)}
    assert paths(gather({"work.zip": zipped(clutter | {"env/pyvenv.cfg": b"", "card.py": b""})})) == ["card.py"]


def test_a_huge_library_is_set_aside(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPENED_FILES", 9)
    library = zipped({f"L{n}.java": CARD for n in range(20)})
    upload = gather({"work.zip": zipped({"a.jar": library, "mine.jar": zipped({"B.java": CARD}), "A.java": CARD})})
    assert (paths(upload), upload.notes) == (["A.java", "B.java"], ("a.jar is too large to be opened.",))


def test_an_archive_too_large_to_hold_is_refused_only_when_it_is_all_there_is(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INNER_ARCHIVE_BYTES", 100)
    videos = {"videos.zip": zipped({"demo.mp4": bytes(200)}, zipfile.ZIP_STORED)}
    assert gather(videos | {"Card.java": CARD}).notes == ("videos.zip is too large to be opened.",)
    with pytest.raises(InputError, match="inner archive"):
        gather(videos)


def test_other_files_are_bounded():
    upload = gather({"lib.jar": zipped({f"A{n}.class": b"" for n in range(1_100)}), "z.pdf": b""})
    assert len(upload.others) == 1_000
    assert upload.describe() == "at least 998 compiled .class files and z.pdf"


@SEEDED
@given(
    st.dictionaries(st.text("abé♠ /", max_size=6), st.binary(max_size=30), min_size=1, max_size=4),
    st.lists(st.sampled_from([zipped, tarred, lambda files: tarred(files, "gz")]), min_size=1, max_size=3),
)
def test_what_is_packed_comes_back(contents, packers):
    sources = packed = {
        f"{n}{stem.replace('/', 'x/x')}.py": b"#" + data for n, (stem, data) in enumerate(contents.items())
    }
    for pack in packers:
        packed = {"layer": pack(packed)}
    upload = gather(packed)
    assert {file.path: file.data for file in upload.files} == sources
    assert {file.archives for file in upload.files} == {("layer",) * len(packers)}


@SEEDED
@given(
    st.sampled_from([zipped(SAMPLE), tarred(SAMPLE, "gz")]),
    st.lists(st.tuples(st.integers(0, 999), st.binary(max_size=4), st.integers(0, 4)), min_size=1, max_size=3),
)
def test_damage_never_crashes_escapes_or_alters_a_source(data, edits):
    for position, inserted, removed in edits:
        position %= len(data)
        data = data[:position] + inserted + data[position + removed :]
    with suppress(InputError):
        upload = gather({"work.zip": data})
        assert upload.files or upload.others
        for file in upload.files:
            assert not {"", ".."} & set(file.path.split("/"))
            assert file.data in (*SAMPLE.values(), b"class Deck {}")
