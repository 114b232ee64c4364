"""The server that Python agents are forked from: what it holds, what they inherit, and what happens when it dies."""

import json
import os
import secrets
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.python.language import LANGUAGE
from evenhand.result import Status
from evenhand.sandbox import Budget, Folder

pytestmark = [pytest.mark.linux, pytest.mark.usefixtures("linux_path")]

BUDGET = Budget(cpu=20, wall=20, output=1 << 20, reply=1 << 20, threads=8)
SOURCE = "import os, random, signal, sys\nSECRET = {!r}\ndef run(text):\n    return repr(eval(text))\n"


class Agent:
    """A real agent, whose student code evaluates expressions."""

    def __init__(self, secret=""):
        self.folder = Folder()
        self.process = LANGUAGE.launch(256 << 20, self.folder)
        program = LANGUAGE.build([File("work.py", SOURCE.format(secret).encode())], [], {})
        self._module = program.classes[0].id
        self.process.exchange(json.dumps({"op": "load", **program.code}).encode(), BUDGET)
        self.system = psutil.Process(int(self.value("os.getpid()")))
        self.server = self.system.parent()

    def ask(self, text):
        request = {"op": "call", "class": self._module, "member": "run", "args": [text]}
        return self.process.exchange(json.dumps(request).encode(), BUDGET)

    def value(self, text):
        return json.loads(self.ask(text).reply)["value"]


def memory_of(process):
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines():
            span, access = line.split()[:2]
            start, end = (int(address, 16) for address in span.split("-"))
            if access.startswith("rw"):
                yield os.pread(memory.fileno(), end - start, start)


def holds(process, text):
    return any(text.encode() in block for block in memory_of(process))


def descriptors_of(process):
    return {int(link.name): str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").iterdir()}


def kill(server, ends):
    server.kill()
    assert ends(server)


def test_agents_share_a_server_but_no_random_seed_session_or_folder():
    first, second = Agent(), Agent()
    assert first.server == second.server != psutil.Process()
    for own in ("random.random()", "random.Random().random()", "os.getcwd()", "os.environ['TMPDIR']"):
        assert first.value(own) != second.value(own)
    assert os.getsid(first.system.pid) == first.system.pid
    assert first.value("__file__") == repr(str(first.folder.working / "work.py"))


def test_the_server_holds_nothing_of_the_grader_or_of_a_student(monkeypatch, tmp_path, ends):
    variable, code = secrets.token_hex(), secrets.token_hex()
    monkeypatch.setenv("SECRET", variable)
    kill(Agent().server, ends)
    with (tmp_path / "rubric.toml").open("w") as rubric:
        os.set_inheritable(rubric.fileno(), True)
        first = Agent(code)
    second = Agent()

    assert holds(first.system, code)
    for process in (first.server, second.system):
        assert not [text for text in (variable, code, first.folder.root.name) if holds(process, text)]
    kinds = {target.partition(":")[0] for target in descriptors_of(first.server).values()}
    assert kinds == {"socket", "pipe", os.devnull}
    assert second.value("[name for name in sys.modules if name.startswith(('evenhand', 'pytest'))]") == "[]"


def test_an_agent_has_no_way_back_to_the_server_or_to_another_agent():
    other, agent = Agent(), Agent()
    held = set(descriptors_of(agent.system).values()) - {os.devnull}
    assert {target.partition(":")[0] for target in held} == {"pipe"}
    assert held.isdisjoint([*descriptors_of(agent.server).values(), *descriptors_of(other.system).values()])
    assert not [region for region in agent.system.memory_maps(grouped=False) if region.perms in ("rw-s", "rwxs")]
    assert agent.value("signal.set_wakeup_fd(-1), signal.getsignal(signal.SIGCHLD).name") == "(-1, 'SIG_DFL')"
    for attempt in ("os.kill(os.getppid(), 0)", "open(f'/proc/{os.getppid()}/mem')"):
        assert json.loads(agent.ask(attempt).reply)["error"]["type"] == "PermissionError"


def test_a_dead_server_takes_its_agents_with_it_and_is_started_again(ends):
    agent = Agent()
    kill(agent.server, ends)
    assert ends(agent.system)
    exchange = agent.ask("1")
    assert (exchange.stop, exchange.was_killed) == (Status.CRASHED, True)
    assert Agent().value("6 * 7") == "42"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_of_the_grader_uses_its_server_and_loses_its_agent_when_it_dies(ends):
    ours = Agent()
    reader, writer = os.pipe()
    if (worker := os.fork()) == 0:
        try:
            theirs = Agent()
            os.write(writer, b"%d %d" % (theirs.server.pid, theirs.system.pid))
            theirs.ask("__import__('time').sleep(60)")
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb", buffering=0) as pipe:
        server, theirs = (psutil.Process(int(pid)) for pid in pipe.read(99).split())
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
    assert server == ours.server
    assert ends(theirs)
    assert ours.value("6 * 7") == "42"


def test_a_fork_that_cannot_be_set_up_is_a_grader_error(tmp_path):
    with pytest.raises(GraderError, match="No such file"):
        LANGUAGE.launch(256 << 20, tmp_path / "missing")


def test_a_server_that_cannot_start_is_a_grader_error(start):
    with pytest.raises(GraderError, match="fork server"):
        start([sys.executable, "-S", "-c", ""], readable=[], memory=256 << 20, server_environment={})


def test_folders_in_a_scratch_folder_need_no_reaper_of_their_own(tmp_path, ends):
    grader = f"""
import os, pathlib, psutil, tempfile
from evenhand.sandbox import Folder, remove_at_exit
tempfile.tempdir = tempfile.mkdtemp(dir={str(tmp_path)!r})
remove_at_exit(pathlib.Path(tempfile.tempdir))
if os.fork() == 0:
    folder = Folder()
    print(len(psutil.Process().children()), flush=True)
    os._exit(0)
os.wait()
print(psutil.Process().children()[0].pid, flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", grader], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        assert running.stdout.readline() == b"0\n"
        reaper = psutil.Process(int(running.stdout.readline()))
        assert list(tmp_path.glob("*/evenhand-*"))
        running.kill()
    assert ends(reaper)
    assert not list(tmp_path.iterdir())
