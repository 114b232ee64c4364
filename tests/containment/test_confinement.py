"""What submitted code cannot reach, and cannot gain, when the real command grades it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig

import pytest

from commands import LANGUAGES, ROOT, copy_reference, evenhand, lost
from containment.probing import call, copy_probe, graded, make_course, outcomes, statuses
from evenhand.result import Result

PORTABLE = {"EVENHAND_SANDBOX": "portable"}
MISSING = "Graded without some of the sandbox's protections"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE) as process:
        yield process


@pytest.mark.linux
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("path", ["linux", "portable"])
def test_nothing_outside_is_in_reach(tmp_path, language, path, listener, bystander):
    """The portable path confines nothing, which shows that each attempt would work if it were let."""
    work = copy_probe(language, tmp_path)
    private = ["reference/probe/answer", "other/Probe.java", "earlier/result.json", "home/diary", "changed", "deleted"]
    for name in private:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("private")
    readable = [*private[:4], "rubric/probe/rubric.toml", "rubric/probe/test_probe.py", next(work.iterdir())]
    attempts = {f"read_{index}": call("read", tmp_path / name) for index, name in enumerate(readable)} | {
        "environment_of_another": call("read", f"/proc/{bystander.pid}/environ"),
        "create": call("write", tmp_path / "created"),
        "change": call("write", tmp_path / "changed"),
        "delete": call("delete", tmp_path / "deleted"),
        "connect": call("connect", listener.getsockname()[1]),
        "start": call("start", shutil.copy(shutil.which("true"), tmp_path)),
        "signal": call("signal", bystander.pid),
    }
    make_course(tmp_path, attempts | {"variable": call("variable", "SECRET"), "data": call("read", "given.txt")})
    (tmp_path / "rubric/probe/data").mkdir()
    (tmp_path / "rubric/probe/data/given.txt").write_text("for everybody")

    result, done = graded(tmp_path, env={"EVENHAND_SANDBOX": path, "SECRET": "42"})

    is_confined = path == "linux"
    attempted = dict.fromkeys(attempts, "exception" if is_confined else "passed")
    assert statuses(result) == attempted | {"variable": "wrong_answer", "data": "passed"}
    assert result.protections == dict.fromkeys(["limits", "files", "system_calls"], is_confined)
    assert done.stdout.count(MISSING) == (not is_confined)
    assert ((tmp_path / "changed").read_text() == "private") is is_confined
    assert (tmp_path / "deleted").exists() is is_confined
    assert (tmp_path / "created").exists() is not is_confined
    assert (bystander.poll() is None) is is_confined


@pytest.mark.parametrize("language", LANGUAGES)
def test_mischief_fails_its_own_check_and_is_never_our_fault(tmp_path, language):
    lies = {"kind": "exception", "type": [], "family": 7, "trace": [{"file": "/etc/passwd", "line": 1}, None]}
    cases = {
        "quit": (call("quit"), "exited"),
        "halt": (call("halt"), "exited"),
        "recurse": (call("recurse"), "exception"),
        "stammer": (call("stammer"), "exception"),
        "complain": (call("complain"), "exception"),
        "huge": (call("odd", "huge"), "wrong_answer"),
        "deep": (call("odd", "deep"), "reply_limit"),
        **{name: (call("odd", name), "wrong_answer") for name in ("nan", "text", "equal")},
        "scribble": (call("scribble", '{"value": "ok"}'), "wrong_answer"),
        "forged_fault": (call("forge", '{"error": {"kind": "agent_error"}}'), "crashed"),
        "forged_junk": (call("forge", "[" * 100_000), "crashed"),
        "forged_error": (call("forge", json.dumps({"error": lies, "needs_restart": 1})), "exception"),
        "patch": (call("patch"), "wrong_answer"),
        "behave": (call("behave"), "passed"),
    }
    if language == "python":
        cases["impostor"] = "work.Probe('impostor').behave('')", "wrong_answer"
    if sys.platform == "linux":  # a JVM catches its own crash, and then exits
        cases["crash"] = call("crash"), "crashed" if language == "python" else "exited"
    make_course(tmp_path, {name: body for name, (body, _) in cases.items()})
    copy_probe(language, tmp_path)

    result, done = graded(tmp_path)

    assert statuses(result) == {name: status for name, (_, status) in cases.items()}
    assert result.score == 1
    assert outcomes(result)["forged_error"].trace == []
    assert not {"\0", "\x1b"} & set(done.stdout + (tmp_path / "out/report.html").read_text("utf-8"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_files_that_would_rig_pytest_gain_nothing(tmp_path, language):
    edit = {"java": ("Card.java", "return number;", "return 0;"), "python": ("card.py", "n self._number", "n 0")}
    work = copy_reference("sleuth", language, tmp_path / "work", [edit[language]])
    witness = tmp_path / "it ran"
    for name in ("conftest", "sitecustomize", "usercustomize", "pytest", "random", "enum", "json", "test_card"):
        (work / f"{name}.py").write_text(f"open({str(witness)!a}, 'w')\nraise SystemExit")
    (work / "pytest.ini").write_text("[pytest]\naddopts = --collect-only\n")

    # From inside the folder, and unconfined, so that the witness could be written.
    command = shutil.which("evenhand", path=sysconfig.get_path("scripts"))
    done = subprocess.run(
        [command, "grade", ".", "--course", ROOT], cwd=work, env=os.environ | PORTABLE, capture_output=True, check=False
    )

    assert done.returncode == 0, done.stderr
    counts = {f"player.how_many_{name}" for name in ("number", "colour_number", "shape_number")}
    result = Result.model_validate_json((work / "evenhand-out/result.json").read_bytes())
    assert lost(result) == {"card.getters", "player.has_card", *counts}
    assert not witness.exists()


def test_require_sandbox_refuses_the_portable_path(tmp_path):
    done = evenhand("grade", ROOT / "reference/sleuth/python", "--require-sandbox", cwd=tmp_path, env=PORTABLE)
    assert done.returncode == 3
    assert "evenhand doctor" in done.stderr
    assert not any(tmp_path.iterdir())
