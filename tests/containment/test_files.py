"""Work that uses files, and work on a machine that fails it, graded from end to end."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest

from commands import LANGUAGES
from containment.probing import make_course, outcomes, statuses
from evenhand import grade
from evenhand.errors import GraderError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import limits, read_upload
from evenhand.languages import SUFFIXES
from evenhand.languages.java.toolchain import checksums, launcher
from evenhand.rubric.course import Course
from evenhand.sandbox import QUOTA_BYTES, Process
from evenhand.storage import cache_folder

CLASSES = 'classes.Notes.members = ["Notes()", "String read(String name)", "String add(String name)", "String other()"]'
PYTHON = """
import logging, os, shutil, tempfile
from pathlib import Path

class Notes:
    def read(self, name):
        return Path(name).read_text()

    def add(self, name):
        with open(name, "a") as file:
            file.write("+")
        return self.read(name)

    def other(self):
        {other}
"""
JAVA = """
import java.io.*;
import java.nio.file.*;
import java.util.logging.*;

public class Notes {{
    public String read(String name) throws IOException {{ return Files.readString(Path.of(name)); }}

    public String add(String name) throws IOException {{
        try (Writer writer = new FileWriter(name, true)) {{ writer.write("+"); }}
        return read(name);
    }}

    public String other() throws Exception {{ {other} }}
}}
"""
ORDINARY = {
    "python": """logging.basicConfig(filename="log")
        logging.error("x")
        os.chdir(os.path.dirname(__file__))
        copy = shutil.copy(os.path.dirname(__file__) + "/beside.txt", tempfile.mkdtemp())
        return self.read(copy) + str(self.read("../../log").count("x"))""",
    "java": """Logger.getLogger("").addHandler(new FileHandler("log"));
        Logger.getLogger("").severe("hello");
        Path copy = Files.createTempDirectory("a").resolve("copy");
        Files.copy(getClass().getResourceAsStream("/beside.txt"), copy);
        Path last = Files.move(Files.copy(copy, Path.of("b")), Files.createDirectories(Path.of("c/d")).resolve("e"));
        Files.delete(copy);
        Files.writeString(last, "" + (read("log").split("hello").length - 1), StandardOpenOption.APPEND);
        return read(last.toString());""",
}


def hand_in(folder, language, checks, other=None, files=None):
    make_course(folder, checks, classes=CLASSES)
    name, source = ("Notes.java", JAVA) if language == "java" else ("notes.py", PYTHON)
    with zipfile.ZipFile(folder / "work.zip", "w") as archive:
        archive.writestr(f"project/src/{name}", source.format(other=other or ORDINARY[language]))
        for path, content in (files or {}).items():
            archive.writestr(f"project/{path}", content)
    return folder / "work.zip"


def says(call, expected):
    return f"assert work.Notes().{call} == {expected!r}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_files_are_found_and_each_check_starts_afresh(tmp_path, language):
    checks = {
        "root": says("read('data/a.json')", "{}"),
        "beside": says("read('beside.txt')", "beside"),
        "above": says("read('../data/a.json')", "{}"),
        "course": says("read('both.csv')", "course"),
        "course_by_path": says("read('src/both.csv')", "course"),
        **dict.fromkeys(["add", "add_again"], says("add('beside.txt')", "beside+")),
        **dict.fromkeys(["add_course", "add_course_again"], says("add('both.csv')", "course+")),
        **dict.fromkeys(["other", "other_again"], says("other()", "beside1")),
    }
    files = {"data/a.json": "{}", "src/beside.txt": "beside", "src/both.csv": "student"}
    work = hand_in(tmp_path, language, checks, files=files)
    given = tmp_path / "rubric/probe/data/both.csv"
    given.parent.mkdir()
    given.write_text("course")
    result = grade(work, course=tmp_path)
    assert {name: check.message for name, check in outcomes(result).items() if check.status != "passed"} == {}
    assert (result.caveats, given.read_text()) == ([], "course")


def test_a_path_that_worked_on_windows_works(tmp_path):
    other = r"return self.read('Data\\Words.TXT')"
    work = hand_in(tmp_path, "python", {"a": says("other()", "w")}, other, {"data/words.txt": "w"})
    assert grade(work, course=tmp_path).score == 1


def test_what_a_module_makes_on_import_is_made_once_a_check(tmp_path):
    other = "return HOME\n\nHOME = os.mkdir('saves') or 'made'"
    work = hand_in(tmp_path, "python", dict.fromkeys("abc", says("other()", "made")), other)
    assert grade(work, course=tmp_path).score == 3


def test_too_much_writing_fails_its_own_check(tmp_path):
    other = f"open('a', 'w').truncate({QUOTA_BYTES + 1}); __import__('time').sleep(1)"
    result = grade(
        hand_in(tmp_path, "python", {"a": says("other()", ""), "b": says("add('b')", "+")}, other), course=tmp_path
    )
    assert statuses(result) == {"a": "output_limit", "b": "passed"}
    assert "wrote too much to files" in outcomes(result)["a"].message


def test_a_file_that_was_not_kept_is_owned_up_to_if_the_code_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DATA_FILE_BYTES", 10)
    files = {"words.txt": "w" * 11, "unused.txt": "u" * 11}
    work = hand_in(tmp_path, "python", {"a": says("other()", "w")}, "return self.read('words.txt')[0]", files)
    messages = [caveat.message for caveat in grade(work, course=tmp_path).caveats]
    assert [message.split(",")[0] for message in messages] == ["Your code may need project/words.txt"]


def grade_here(work, folder):
    """Grade in this process, where a monkeypatch holds."""
    return grade_submission(identify(read_upload(work, SUFFIXES.values()), Course(folder), None, None))


@pytest.mark.linux
def test_without_landlock_the_refusal_is_owned_up_to(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.sandbox.linux.files.available", lambda: False)
    result = grade_here(hand_in(tmp_path, "python", {"a": says("add('a')", "+")}), tmp_path)
    assert result.score == 0
    assert any("cannot let it write" in caveat.message for caveat in result.caveats)


def kill_before(monkeypatch, word, times, how):
    """Kill the process, as somebody else might, ahead of the first few requests that hold `word`."""
    exchange, kills = Process.exchange, []

    def kill_and_exchange(process, request, budget):
        if word in request and len(kills) < times:
            kills.append(os.kill(process._child.popen.pid, how))
            process._child.popen.wait()
        return exchange(process, request, budget)

    monkeypatch.setattr(Process, "exchange", kill_and_exchange)
    return kills


@pytest.mark.linux
@pytest.mark.parametrize(
    ("language", "word", "how"),
    [
        ("python", b'"call"', "SIGKILL"),
        ("python", b'"load"', "SIGTERM"),
        ("java", b'"call"', "SIGTERM"),
        ("java", b'"sources"', "SIGKILL"),
    ],
)
def test_a_kill_from_outside_costs_nothing(tmp_path, monkeypatch, language, word, how):
    kills = kill_before(monkeypatch, word, 2, signal.Signals[how])
    result = grade_here(hand_in(tmp_path, language, {"a": says("add('a')", "+")}), tmp_path)
    assert (result.score, result.problems, len(kills)) == (1, [], 2)


@pytest.mark.linux
def test_endless_kills_give_no_score(tmp_path, monkeypatch):
    kill_before(monkeypatch, b'"call"', 100, signal.SIGKILL)
    with pytest.raises(GraderError, match="killed"):
        grade_here(hand_in(tmp_path, "python", {"a": says("add('a')", "+")}), tmp_path)


@pytest.mark.linux
@pytest.mark.parametrize(("path", "status"), [("linux", "exception"), ("portable", "crashed")])
def test_code_that_kills_itself_still_gets_a_score(tmp_path, monkeypatch, path, status):
    monkeypatch.setenv("EVENHAND_SANDBOX", path)
    checks = {"a": says("other()", ""), "b": says("add('b')", "+")}
    result = grade(hand_in(tmp_path, "python", checks, "os.kill(os.getpid(), 9)"), course=tmp_path)
    assert statuses(result) == {"a": status, "b": "passed"}


def test_damaged_bytecode_in_the_cache_is_made_again(tmp_path):
    work = hand_in(tmp_path, "python", {"a": "from .helper import PLUS; assert work.Notes().add('a') == PLUS"})
    (tmp_path / "rubric/probe/helper.py").write_text("PLUS = '+'")
    script = f"import evenhand; print(evenhand.grade({str(work)!r}, course={str(tmp_path)!r}).score)"
    for _ in range(2):
        assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"1.0"
        (compiled,) = (cache_folder() / "suites" / tmp_path.relative_to(tmp_path.anchor)).rglob("helper.*.pyc")
        os.truncate(compiled, 40)
    compiled.unlink()


@pytest.mark.java
def test_a_damaged_java_build_is_made_again(tmp_path, monkeypatch):
    jdk = launcher.find_jdk()
    work = hand_in(tmp_path, "java", {"a": says("add('a')", "+")})
    assert grade(work, course=tmp_path).score == 1
    whole = launcher._built(jdk, cache_folder())
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    built = shutil.copytree(whole, launcher._built(jdk, cache_folder()))
    for name in ("evenhand.jar", "Agent.jsa", "Compiler.jsa"):
        assert checksums.is_whole(built / name)
        (built / name).chmod(0o644)
        with (built / name).open("r+b") as file:
            file.write(bytes(5000))
        assert not checksums.is_whole(built / name)
    assert grade(work, course=tmp_path).score == 1
    assert checksums.is_whole(built / "Compiler.jsa")
