"""The same promises for a JVM, which has threads and needs of its own."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from evenhand.result import Status

pytestmark = pytest.mark.java

MB = 1024 * 1024
FLAGS = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xshare:auto", "-Xmx96m"]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    source = Path(__file__).with_name("Probe.java")
    options = ["-J-XX:TieredStopAtLevel=1", "-XDstringConcat=inline", "-Xlint:all", "-Werror"]
    subprocess.run(["javac", *options, "-d", folder, source], check=True)
    return folder


@pytest.fixture
def launcher():
    javac = Path(shutil.which("javac")).resolve()
    return javac.with_stem("java")


@pytest.fixture
def java(start, classes, launcher):
    def java(**options):
        command = [str(launcher), *FLAGS, "-cp", str(classes), "Probe"]
        program = start(command, readable=[launcher.parent.parent, classes], memory=384 * MB, **options)
        assert program.answer("ready") == "ready"
        return program

    return java


@pytest.mark.parametrize(
    ("action", "limits", "status"),
    [
        ("spin", {"cpu": 0.05}, Status.CPU_LIMIT),
        ("sleep", {"wall": 0.12}, Status.WALL_LIMIT),
        ("print", {"output": MB}, Status.OUTPUT_LIMIT),
        ("threads", {}, Status.THREAD_LIMIT),
        ("exit", {}, Status.EXITED),
    ],
)
def test_a_jvm_meets_each_limit(either_path, java, action, limits, status):
    assert java().ask(action, **limits).stop is status


def test_a_jvm_survives_its_own_errors_and_sees_no_variables(either_path, java):
    program = java()
    assert "OutOfMemoryError" in program.answer("allocate")
    assert "StackOverflowError" in program.answer("recurse")
    assert "PATH" in os.environ
    assert program.answer("variable PATH") == "null"


@pytest.mark.linux
def test_a_confined_jvm_has_its_library(linux_path, java):
    assert re.fullmatch(r"\d{4}-\S+ [0-9a-f-]{36}", java().answer("library"))


@pytest.mark.linux
def test_a_jvm_is_confined(linux_path, java, launcher, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "mine").write_text("mine")
    (tmp_path / "private").write_text("private")
    program = java(folder=tmp_path / "work")
    assert "AccessDeniedException" in program.answer("read ../private")
    assert "FileSystemException" in program.answer("write mine")
    assert program.answer("read mine") == "mine"
    assert "Cannot run program" in program.answer(f"start {launcher}")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert "SocketException" in program.answer(f"connect {listener.getsockname()[1]}")
