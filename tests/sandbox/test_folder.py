"""A program's own folder. Everything here is aimed at files that the test made."""

import _ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from evenhand.result import Status
from evenhand.sandbox import QUOTA_BYTES, QUOTA_FILES, Folder, Given, can_write, library_path

REFUSED = "PermissionError"
ORDINARY = """
import logging, pathlib, shutil, sqlite3, tempfile
with open("given.txt", "a") as file:
    file.write("+")
os.makedirs("a/b")
shutil.copy("given.txt", "a/b/copy")
shutil.copy2("a/b/copy", "a/second")
shutil.copytree("a", "c")
os.rename("c/second", "moved")
shutil.rmtree("a")
pathlib.Path("touched").touch()
logging.basicConfig(filename="log")
logging.error("x")
with tempfile.NamedTemporaryFile() as named, tempfile.TemporaryFile() as unnamed, open(os.devnull, "w") as null:
    unnamed.write(b"x"), null.write("x"), os.fsync(named.fileno())
with sqlite3.connect("db") as database:
    database.executescript("create table t(x); insert into t values (7)")
seven = sqlite3.connect("db").execute("select x from t").fetchone()[0]
answer = open("moved").read(), open("src/given.txt").read(), seven, sorted(os.listdir())
"""
HALF = QUOTA_BYTES // 2 + 1
HOARDS = {
    "endless": "file = open('a', 'wb', 0)\nwhile True: file.write(bytes(1 << 20))",
    "sparse": f"for name in 'ab': open(name, 'w').truncate({HALF})",
    "temporary": f"open(os.environ['TMPDIR'] + '/a', 'w').truncate({2 * HALF})",
    "deleted": f"import tempfile; held = [tempfile.TemporaryFile() for _ in 'ab']; [f.truncate({HALF}) for f in held]",
    "mapped": (
        f"import ctypes; file = open('a', 'w+'); os.remove('a'); file.truncate({HALF})\n"
        "ctypes.CDLL(None).mmap(None, 4096, 1, 1, file.fileno(), ctypes.c_long(0)); file.close()"
    ),
    "many": f"for name in range({QUOTA_FILES + 1}): open(str(name), 'w').close()",
    "deep": "while True: os.mkdir('a'); os.chdir('a')",
    "long": "for _ in range(40): os.mkdir('a' * 200); os.chdir('a' * 200)",
    "unreadable": f"os.mkdir('a', 0o300); open('a/b', 'w').truncate({2 * HALF})",
}


@pytest.fixture
def folder():
    with Folder() as folder:
        folder.give([Given(("given.txt", "src/given.txt"), b"given")])
        yield folder
    assert not folder.root.exists()


def contents(folder):
    return {str(path.relative_to(folder.root)): path.is_dir() or path.read_bytes() for path in folder.root.rglob("*")}


def test_ordinary_file_work_succeeds_and_is_undone(python, folder, either_path):
    before = contents(folder)
    program = python(folder=folder)
    assert not (folder.is_changed() or program.clings_to_folder)
    names = ["c", "db", "given.txt", "log", "moved", "src", "touched"]
    assert program.answer(ORDINARY) == str(("given+", "given+", 7, names))
    assert folder.is_changed() and program.clings_to_folder
    program.close()
    folder.restore()
    assert contents(folder) == before
    assert not folder.is_changed()


@pytest.mark.parametrize(
    "change",
    [
        "open('given.txt', 'w').write('GIVEN')",
        "os.remove('given.txt')",
        "os.remove('given.txt'); os.mkdir('given.txt')",
        "os.rename('src', 'other'); open('src', 'w')",
        "open('../beside', 'w')",
    ],
)
def test_each_change_is_seen_and_undone(python, folder, change):
    before = contents(folder)
    assert python(folder=folder).answer(change) == ""
    assert folder.is_changed()
    folder.restore()
    assert contents(folder) == before


@pytest.mark.linux
@pytest.mark.parametrize("hoard", HOARDS)
def test_the_quota_holds(python, folder, linux_path, hoard):
    before = contents(folder)
    exchange = python(folder=folder).ask(f"{HOARDS[hoard]}\ntime.sleep(5)")
    assert (exchange.stop, exchange.is_over_quota) == (Status.OUTPUT_LIMIT, True)
    folder.restore()
    assert contents(folder) == before


def test_the_quota_is_beyond_what_was_given(python, folder):
    assert python(folder=folder).answer(f"open('a', 'w').truncate({QUOTA_BYTES}); time.sleep(0.05)") == ""


@pytest.mark.linux
@pytest.mark.parametrize("is_old_landlock", [False, True])
def test_nothing_outside_can_be_changed(python, folder, tmp_path, linux_path, monkeypatch, is_old_landlock):
    monkeypatch.setattr("evenhand.sandbox.linux.files.covers_truncation", lambda: not is_old_landlock)
    kept = tmp_path / "kept"
    kept.write_text("private")
    before = kept.stat()
    program = python(folder=folder, readable=[tmp_path])
    program.answer(f"kept = {str(kept)!r}; new = {str(tmp_path / 'new')!r}")
    attempts = """open(new, 'w'); open(kept, 'a'); open(kept, 'r+'); os.mkdir(new); os.remove(kept)
    os.rename(kept, 'mine'); os.rename('given.txt', new); os.link(kept, 'mine'); os.symlink(kept, 'mine')
    os.mkfifo('mine'); os.truncate(kept, 0); os.open(kept, os.O_RDONLY | os.O_TRUNC); os.utime(kept)
    os.chown(kept, os.getuid(), -1); os.setxattr(kept, 'user.note', b'x'); open('/dev/urandom', 'w')"""
    answers = {attempt: program.answer(attempt.strip()) for attempt in attempts.replace("\n", ";").split(";")}
    assert answers == dict.fromkeys(answers, REFUSED)
    assert program.answer("os.chmod(kept, 0o777); os.utime(kept, (0, 0)); os.fchmod(os.open(kept, 0), 0)") == ""
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.stat() == before


@pytest.mark.linux
def test_without_landlock_nothing_can_be_written(python, folder, linux_path, monkeypatch):
    monkeypatch.setattr("evenhand.sandbox.linux.files.available", lambda: False)
    program = python(folder=folder)
    assert not can_write()
    assert program.answer("answer = open('given.txt').read()") == "given"
    assert {program.answer(line) for line in ("open('a', 'w')", "os.mkdir('a')", "os.remove('given.txt')")} == {REFUSED}


@pytest.mark.linux
def test_links_are_not_followed_nor_pipes_opened(folder, tmp_path):
    before = contents(folder)
    (tmp_path / "kept").write_text("private")
    shutil.rmtree(folder.working / "src")
    (folder.working / "src").symlink_to(tmp_path)
    (folder.working / "given.txt").unlink()
    os.mkfifo(folder.working / "given.txt")
    folder.restore()
    assert contents(folder) == before
    (folder.working / "link").symlink_to(tmp_path)
    folder.close()
    assert [path.name for path in tmp_path.iterdir()] == ["kept"]


def test_the_folder_goes_even_if_the_grader_is_killed(ends):
    script = "from evenhand.sandbox import Folder; folder = Folder(); print(folder.root, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as grader:
        root = Path(grader.stdout.readline().decode().strip())
        reapers = psutil.Process(grader.pid).children()
        assert root.is_dir()
        grader.kill()
    assert all(map(ends, reapers))
    assert not root.exists()


@pytest.mark.linux
def test_only_the_libraries_on_the_library_path_can_be_read(python, tmp_path, linux_path, monkeypatch):
    shutil.copy(_ctypes.__file__, tmp_path / "libown.so.1")
    (tmp_path / "notes.txt").write_text("private")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:.:{os.environ.get('LD_LIBRARY_PATH', '')}")
    program = python(environment=library_path())
    assert program.answer("import ctypes; ctypes.CDLL('libown.so.1')") == ""
    assert program.answer(f"open({str(tmp_path / 'notes.txt')!r})") == REFUSED


def test_a_thread_left_running_meets_the_quota_between_calls(python, folder, either_path, ends):
    program = python(folder=folder)
    process = psutil.Process(int(program.answer("answer = os.getpid()")))
    program.answer(
        "import threading\n"
        "def fill():\n"
        "    while not os.path.exists('go'): time.sleep(0.01)\n"
        f"    open('large', 'w').truncate({QUOTA_BYTES + 1}); time.sleep(60)\n"
        "threading.Thread(target=fill).start()"
    )
    (folder.working / "go").touch()
    assert ends(process)
    exchange = program.ask("pass")
    assert (exchange.stop, exchange.is_over_quota, exchange.was_killed) == (Status.OUTPUT_LIMIT, True, False)
