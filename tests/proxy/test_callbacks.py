"""Neither a check's function nor a library's object is a way out of the limits, or out of a score."""

import json
from types import SimpleNamespace

import pytest

from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Invoke, Return
from evenhand.result import Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Exchange
from proxy.courses import grade_checks

# Each member has a name of its own, so that one's limit shortens no other's time.
MEMBERS = ["spin", "swallow", "chatter", "nest", "text", "bare", "threads", "once"]
DECLARED = f"""
[limits]
cpu_seconds = 0.2
wall_seconds = 0.2
output_mb = 0.01
[classes.Tools]
members = {[*(f"static int {name}(Function<Integer, Integer> f)" for name in MEMBERS), "static Iterator<T> ones()"]}
"""
PYTHON = """
import itertools, threading
def spin(f):
    while True: f(1)
def swallow(f):
    while True:
        try: f(1)
        except BaseException: pass
def chatter(f):
    while True: print("x" * 1000); f(1)
def nest(f): return f(1)
def text(f): return f("one")
def bare(f): return f()
def once(f): return f(1)
def threads(f):
    workers = [threading.Thread(target=f, args=(n,)) for n in range(4)]
    for worker in workers: worker.start()
    for worker in workers: worker.join()
    return 0
def ones(): return itertools.repeat(1)
"""
JAVA = """
import java.util.function.Function;
class Tools {
    static int spin(Function<Integer, Integer> f) { while (true) f.apply(1); }
    static int swallow(Function<Integer, Integer> f) { while (true) try { f.apply(1); } catch (Throwable any) { } }
    static int chatter(Function<Integer, Integer> f) { while (true) { System.out.print("x".repeat(999)); f.apply(1); } }
    static int nest(Function<Integer, Integer> f) { return f.apply(1); }
    static int text(Function<Integer, Integer> f) { return (Integer) ((Function) f).apply("one"); }
    static int bare(Function<Integer, Integer> f) { return f.apply(null); }
    static int once(Function<Integer, Integer> f) { return f.apply(1); }
    static int threads(Function<Integer, Integer> f) throws Exception {
        Thread[] workers = new Thread[4];
        for (int i = 0; i < 4; i++) { int n = i; (workers[i] = new Thread(() -> f.apply(n))).start(); }
        for (Thread worker : workers) worker.join();
        return 0;
    }
    static java.util.Iterator<Integer> ones() { return java.util.stream.Stream.generate(() -> 1).iterator(); }
}
"""
CHECKS = {
    "slow": ("assert work.Tools.once(lambda n: time.sleep(0.5) or n) == 1", Status.PASSED),
    "threads": (
        "seen = []\nwork.Tools.threads(lambda n: seen.append(n) or n)\nassert sorted(seen) == [0, 1, 2, 3]",
        Status.PASSED,
    ),
    "text": ("work.Tools.text(lambda n: n + 1)", Status.WRONG_ANSWER),
    "bare": ("work.Tools.bare(lambda n: n + 1)", Status.WRONG_ANSWER),
    "swallowed": ("work.Tools.swallow(lambda n: fail('No.'))", Status.UNMET),
    "chatter": ("work.Tools.chatter(lambda n: n)", Status.OUTPUT_LIMIT),
    "nest": ("def again(n): return work.Tools.nest(again)\nagain(1)", Status.CPU_LIMIT),
    "spin": ("work.Tools.spin(lambda n: n)", Status.CPU_LIMIT),
    "steps": ("for _ in work.Tools.ones(): pass", Status.CPU_LIMIT),
    "afterwards": ("assert work.Tools.once(lambda n: 5) == 5", Status.PASSED),
}


@pytest.mark.parametrize("sources", [{"tools.py": PYTHON}, pytest.param({"Tools.java": JAVA}, marks=pytest.mark.java)])
def test_each_check_ends_with_the_right_status(tmp_path, sources):
    graded = grade_checks(tmp_path, DECLARED, sources, {name: body for name, (body, _) in CHECKS.items()})
    assert {name: check.status for name, check in graded.items()} == {name: due for name, (_, due) in CHECKS.items()}


@pytest.mark.parametrize(
    "forged",
    [
        b'{"callback":2,"args":[]}',
        b'{"callback":"1","args":[]}',
        b'{"callback":1}',
        b'{"callback":1,"args":[[]]}',
        b'{"callback":1,"args":[],"keywords":["n"]}',
        b'{"callback":1,"args":' + b"[" * 100_000,
        b'{"callback":\xff',
        b'+{"value":1}',
    ],
    ids=range(8),
)
@pytest.mark.parametrize("has_lent", [False, True])
def test_a_forged_request_runs_nothing_and_is_the_students_crash(forged, has_lent):
    def exchange(line, _):
        return Exchange(b'{"value":[]}' if json.loads(line)["op"] == "load" else forged, "")

    process = SimpleNamespace(exchange=exchange, close=lambda: None)
    agent = Agent(SimpleNamespace(launch=lambda *_: process), Limits(), None)
    agent.load(Program([], [], {}))
    answered = []
    agent.answer_callback = lambda _, request: answered.append(request) or Return(args=(None,))
    args = (agent.loans.lend(print, None),) if has_lent else ()
    with pytest.raises(Fault) as caught:
        agent.ask(Call(Invoke(member="f", args=args), "A.f"))
    assert (caught.value.status, answered) == (Status.CRASHED, [])
