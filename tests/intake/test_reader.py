import errno
import gzip
import os
import pickle
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib
from dataclasses import replace

import pytest

from commands import write
from evenhand.errors import InputError
from evenhand.intake import Entry, gather_upload, read_upload
from evenhand.storage import OUTPUT_MARKER, claim_output
from intake.packing import CARD, SUFFIXES, gather, paths, read_file, tarred, zipped

WORK = {"my wörk/Card.java": CARD, "my wörk/cards/__init__.py": b""}
DOCUMENT = zipped({"[Content_Types].xml": b"<a/>", "word/Hidden.java": CARD})


@pytest.fixture(params=["folder", "zip", "tar.gz", "lms"])
def hand_in(request, tmp_path):
    return {
        "folder": lambda files: read_upload(write(tmp_path, files), SUFFIXES),
        "zip": lambda files: read_file(tmp_path, "work.zip", zipped(files)),
        "tar.gz": lambda files: read_file(tmp_path, "work.tar.gz", tarred(files, "gz")),
        "lms": gather,
    }[request.param]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("work.zip", zipped(WORK)),
        ("work.jar", zipped(WORK)),
        ("work.pyz", b"#!/usr/bin/env python3\n" + zipped(WORK)),
        ("work", b"#!/usr/bin/env python3\n" + zipped(WORK)),
        ("work.tar", tarred(WORK)),
        ("work.tar-1.gz", tarred(WORK, "gz", tarfile.GNU_FORMAT)),
        ("work.tar.bz2", tarred(WORK, "bz2")),
        ("work.tar.xz", tarred(WORK, "xz")),
        ("work.zip", tarred(WORK, "gz")),
        ("work.rar", zipped(WORK)),
        ("work.txt", zipped(WORK)),
        ("Work.java", zipped(WORK)),
        ("work.zip", zipped({path.replace("/", "\\"): data for path, data in WORK.items()})),
        ("work.zip", zipped({path.replace("ö", "o\u0308"): data for path, data in WORK.items()})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives_are_known_by_their_content(tmp_path, name, data):
    upload = read_file(tmp_path, name, data)
    assert {file.path: file.data for file in upload.files} == WORK
    assert {file.archives for file in upload.files} == {(name,)}
    assert (upload.name, upload.others, upload.notes) == (name, (), ())


def test_one_inside_another(tmp_path):
    inner = tarred({"target/app.jar": zipped({"m/Card.java": CARD})}, "gz")
    (file,) = read_file(tmp_path, "work.zip", zipped({"a/inner.tgz": inner})).files
    assert (file.archives, file.path) == (("work.zip", "a/inner.tgz", "target/app.jar"), "m/Card.java")


def test_single_files(tmp_path):
    (file,) = read_file(tmp_path, "Card-1.java.txt", b"\xef\xbb\xbfa\r\n").files
    assert (file.path, file.archives, file.text) == ("Card-1.java.txt", (), "a\n")
    (file,) = read_file(tmp_path, "Card.java.gz", gzip.compress(CARD)).files
    assert (file.path, file.data) == ("Card.java", CARD)


@pytest.mark.parametrize("name", ["José", "Übung", "Größe", "Muñoz", "Élève", "João"])
@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_names_in_old_code_pages(name, encoding):
    raw = name.encode(encoding)
    data = zipped({"#" * len(raw) + "/Card.java": CARD}).replace(b"#" * len(raw), raw)
    assert paths(gather({"work.zip": data})) == [f"{name}/Card.java"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_names_in_an_old_tar(encoding):
    name = "Größe/José.java".encode(encoding).decode("utf-8", "surrogateescape")
    assert paths(gather({"work.tar": tarred({name: CARD}, tar_format=tarfile.GNU_FORMAT)})) == ["Größe/José.java"]


def test_a_name_given_twice_is_taken_in_unicode():
    raw, member = "Карта.py".encode("cp866"), zipfile.ZipInfo("#####.py")
    field = b"\x01" + struct.pack("<I", zlib.crc32(raw)) + "Карта.py".encode()
    member.extra = b"up" + struct.pack("<H", len(field)) + field
    assert paths(gather({"work.zip": zipped({member: b""}).replace(b"#####.py", raw)})) == ["Карта.py"]


def test_an_ascii_locale_changes_nothing(tmp_path):
    folder = write(tmp_path / "é", {"wörk/Card.java": "// ♠".encode()})
    program = (
        "import sys, pathlib; from evenhand.intake import read_upload;"
        "u = read_upload(pathlib.Path(sys.argv[1]), ['.java']);"
        "print(ascii((u.name, u.files[0].path, u.files[0].text)))"
    )
    environment = os.environ | {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", program, folder], env=environment, text=True)
    assert output.strip() == ascii(("é", "wörk/Card.java", "// ♠"))


def test_clutter_is_skipped(hand_in):
    clutter = [
        *("__MACOSX/p/Card.java", "p/._Card.java", "p/.DS_Store", ".git/hooks/a.py", "node_modules/a/b.py"),
        *("p/__pycache__/card.pyc", ".idea/a.java", "x/site-packages/six.py", "venv/bin/activate_this.py"),
        *("any/bin/tool.py", "any/lib/python3.11/os.py", "any/pyvenv.cfg", "conda/conda-meta/a", "conda/Lib/os.py"),
        *("marks/students/a/Card.java", "marks/report.html"),
    ]
    marker = {f"marks/{OUTPUT_MARKER}": b"report.html\nstudents\n"}
    upload = hand_in(dict.fromkeys([*clutter, "marks/Mine.java", "p/Card.java"], CARD) | marker)
    assert (paths(upload), upload.others, upload.notes) == (["marks/Mine.java", "p/Card.java"], (), ())


def test_work_beside_an_environment_is_kept(hand_in):
    assert paths(hand_in(dict.fromkeys(["pyvenv.cfg", "bin/tool.py", "card.py"], b"x"))) == ["card.py"]


@pytest.mark.parametrize("folder", ["bin", "p/target", "build", "out", "venv"])
def test_a_build_folder_loses_its_copies_but_never_the_only_sources(folder):
    built = {f"{folder}/Card.java": CARD, f"{folder}/app.jar": zipped({"Card.java": CARD})}
    upload = gather(built | {"src/Card.java": CARD})
    assert [(file.archives, file.path) for file in upload.files] == [
        ((), "src/Card.java"),
        ((f"{folder}/app.jar",), "Card.java"),
    ]
    upload = gather({f"{folder}/Card.java": CARD, f"{folder}/Main.java": CARD, "Main.java": CARD})
    assert {file.path: file.in_build_folder for file in upload.files} == {
        f"{folder}/Card.java": True,
        f"{folder}/Main.java": True,
        "Main.java": False,
    }


def test_what_lies_beside_good_sources_spoils_nothing(hand_in):
    beside = {"old.zip": zipped(WORK)[:60], "report.docx": DOCUMENT, "demo.mp4": b"\0" * 99}
    upload = hand_in(beside | {"lib.jar": zipped({"a/A.class": b""}), "Card.java": CARD})
    assert paths(upload) == ["Card.java"]
    assert upload.others == ("a/A.class", "demo.mp4", "lib.jar", "old.zip", "report.docx")
    assert upload.notes == ("old.zip is cut off or damaged.",)


def encrypted(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


@pytest.mark.parametrize(
    ("name", "data", "found"),
    [
        (
            "work.jar",
            zipped(dict.fromkeys(["A.class", "B.class", "report.pdf", "META-INF/MANIFEST.MF"], b"")),
            "2 compiled .class files and report.pdf",
        ),
        (
            "work.zip",
            zipped({f"{n}.png": b"" for n in range(7)}),
            "0.png, 1.png, 2.png, 3.png, 4.png and 2 other files",
        ),
        ("report.docx", DOCUMENT, "report.docx"),
        ("report.zip", DOCUMENT, "report.zip, an office document, not source code"),
        ("work.rar", b"Rar!\x1a\x07\x00...", "work.rar, a RAR archive, which cannot be opened"),
        ("work.zip", b"7z\xbc\xaf\x27\x1c...", "work.zip, a 7-Zip archive, which cannot be opened"),
        ("work.zip", encrypted(zipped({"A.java": CARD})), "work.zip, an encrypted archive, which cannot be opened"),
        ("work.zip", zipped(WORK)[:-30], "work.zip, cut off or damaged"),
        ("work.tgz", tarred(WORK, "gz")[:-9], "work.tgz, cut off or damaged"),
        ("work.tar", tarred({"A.java": CARD, "B.java": CARD})[:1024], "work.tar, cut off or damaged"),
        ("work.zip", zipped({}), "work.zip, an empty archive"),
        ("work.zip", b"", "work.zip, empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nothing_to_grade_says_what_was_found(tmp_path, name, data, found):
    upload = read_file(tmp_path, name, data)
    assert (upload.files, upload.describe()) == ((), found)


def test_empty_and_missing(tmp_path):
    assert read_upload(tmp_path, SUFFIXES).describe() == "no files"
    with pytest.raises(InputError, match="nowhere does not exist"):
        read_upload(tmp_path / "nowhere", SUFFIXES)


def test_files_that_cannot_be_read_are_named():
    def denied():
        raise PermissionError(errno.EACCES, "Permission denied")

    assert gather_upload("ada", [Entry("A.java", denied)], SUFFIXES).notes == (
        "A.java is unreadable (Permission denied).",
    )
    data = zipped({"A.java": b"altered", "B.java": CARD}, zipfile.ZIP_STORED).replace(b"altered", b"ALTERED")
    upload = gather({"work.zip": data})
    assert (paths(upload), upload.notes) == (["B.java"], ("A.java is cut off or damaged.",))


def test_paths_stay_inside(tmp_path):
    files = dict.fromkeys(["../../A.java", "/etc/B.java", "C:\\work\\C.java", "a/..\\D\x1b.java", "C:E.java"], CARD)
    for data in (zipped(files), tarred(files)):
        assert paths(gather({"work": data})) == ["A.java", "C_E.java", "a/D_.java", "etc/B.java", "work/C.java"]


def test_links_in_archives_are_not_followed():
    in_zip, in_tar = zipfile.ZipInfo("A.java"), tarfile.TarInfo("A.java")
    in_zip.create_system, in_zip.external_attr = 3, 0o120777 << 16
    in_tar.type, in_tar.linkname = tarfile.SYMTYPE, "../Secret.java"
    for data in (zipped({in_zip: b"../Secret.java"}), tarred({in_tar: b""})):
        upload = gather({"work": data})
        assert (upload.files, upload.notes) == ((), ("A.java is a link, which is not followed.",))


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_and_pipes_on_disk_are_not_opened(tmp_path):
    outside, work = write(tmp_path / "outside", {"Secret.java": CARD}), write(tmp_path / "work", {"Card.java": CARD})
    (work / "Link.java").symlink_to(outside / "Secret.java")
    (work / "folder").symlink_to(outside)
    os.mkfifo(work / "Pipe.java")
    os.mkfifo(work / OUTPUT_MARKER)
    upload = read_upload(work, SUFFIXES)
    assert paths(upload) == ["Card.java"]
    assert upload.notes == (
        "Link.java is a link, which is not followed.",
        "Pipe.java is not an ordinary file.",
        "folder is a link, which is not followed.",
    )
    with pytest.raises(InputError, match="not an ordinary file"):
        read_upload(work / "Pipe.java", SUFFIXES)


def test_the_digest_follows_the_sources_and_not_our_output(tmp_path):
    before = read_upload(write(tmp_path, WORK), SUFFIXES)
    claim_output(tmp_path / "marks", ["report.html"])
    write(tmp_path / "marks", {"report.html": b"<p>"})
    assert read_upload(tmp_path, SUFFIXES) == before
    assert gather(WORK | {"Card.class": b""}).digest == before.digest
    different = [{"A.java": CARD}, {"B.java": CARD}, {"A.java": b""}, {"a.jar": zipped({"A.java": CARD})}]
    assert len({gather(files).digest for files in different}) == len(different)


def test_an_upload_pickles():
    upload = gather(WORK | {"a.rar": b"Rar!\x1a\x07"}, flattened=True)
    copy = pickle.loads(pickle.dumps(upload))
    assert (copy, copy.digest, copy.flattened) == (upload, upload.digest, True)


def test_a_file_beside_its_own_archive_is_named_once(tmp_path):
    write(tmp_path, {"Card.java": CARD, "work.zip": zipped({"Card.java": CARD})})
    assert read_upload(tmp_path, SUFFIXES).describe() == "Card.java"


def data_paths(upload):
    return [file.path for file in upload.data_files]


def test_data_files_are_kept_and_leave_the_digest_alone(hand_in):
    data = {"a.csv": b"1,2", "b.json": b"{}", "c/d.properties": b"", "scores": bytes(range(256)) * 9}
    upload = hand_in(WORK | data | {"Card.class": b"x", "report.pdf": b"x", ".git/config": b"x"})
    assert {file.path: file.data for file in upload.data_files} == data
    other = replace(upload, data_files=upload.data_files[1:])
    assert other.digest == upload.digest
    assert other.data_digest != upload.data_digest


def test_the_smallest_data_files_are_kept_and_the_rest_refuse_nothing(hand_in, monkeypatch):
    for name, value in {"MAX_DATA_FILE_BYTES": 100, "MAX_ALL_DATA_BYTES": 150}.items():
        monkeypatch.setattr(f"evenhand.intake.limits.{name}", value)
    upload = hand_in(WORK | {"a.txt": bytes(101), "b.json": bytes(100), "c.txt": bytes(60), "d.json": bytes(5)})
    assert (data_paths(upload), upload.notes) == (["c.txt", "d.json"], ())


def test_a_jar_gives_data_only_if_it_holds_sources(hand_in):
    own, library = zipped(WORK | {"own.txt": b"x"}), zipped({"A.class": b"x", "library.txt": b"x"})
    assert data_paths(hand_in({"own.jar": own, "library.jar": library})) == ["own.txt"]
