"""Whatever an agent answers, the call gives a value or fails as the student's fault."""

import json
from types import SimpleNamespace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from evenhand.intake import File
from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Invoke, Main, value_json
from evenhand.result import Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Exchange

CALL = Invoke(member="f")
WORDS = st.sampled_from(["a.py", "b.py", "agent_error", "exception", "broken", "memory", "exit", "nan", "\ud800\0", ""])
KEYS = st.sampled_from(["ref", "class", "static", "name", "value", "list", "set", "map", "float", "file", "line"])
SCALARS = st.none() | st.booleans() | st.integers(-1, 3) | st.just(10**4000) | st.floats() | WORDS
JUNK = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))
PLACES = st.lists(st.fixed_dictionaries({"file": WORDS, "line": SCALARS}, optional={"message": JUNK}), max_size=2)
ERRORS = st.fixed_dictionaries(
    {"kind": WORDS | JUNK},
    optional={"trace": PLACES | JUNK, **dict.fromkeys(["message", "type", "family", "cause", "stdin_exhausted"], JUNK)},
)
ANSWERS = st.fixed_dictionaries(
    {}, optional={"value": PLACES | JUNK, "error": ERRORS, "needs_restart": SCALARS, "seen": JUNK}
)
REPLIES = st.binary(max_size=20) | (ANSWERS | JUNK).map(lambda answer: json.dumps(answer).encode())
VALUES = st.recursive(
    SCALARS.filter(lambda each: each == each) | st.sampled_from([{"float": "nan"}, {"ref": 1, "class": "A"}]),
    lambda inner: (
        st.dictionaries(st.sampled_from(["list", "set"]), st.lists(inner, max_size=3), min_size=1, max_size=1)
        | st.fixed_dictionaries({"map": st.lists(st.lists(inner, min_size=2, max_size=2), max_size=2)})
    ),
)


def agent_that_says(reply, when_loading=b'{"value": []}'):
    def exchange(line, _):
        request = json.loads(line)
        runs_student_code = request["op"] != "load" or not request["lazy"]
        said = when_loading if request["op"] == "load" else reply
        return Exchange(said if runs_student_code else b'{"value": []}', "")

    process = SimpleNamespace(exchange=exchange, close=lambda: None)
    agent = Agent(SimpleNamespace(launch=lambda *_: process), Limits(), None)
    program = Program([File("a.py", b"one\ntwo")], [], {})
    agent.load(program)
    return agent, program


@settings(max_examples=150)
@given(REPLIES, REPLIES, st.sampled_from([CALL, Main()]))
@example(b'{"error": {"kind": "agent_error"}}', b'{"error": {"kind": "agent_error"}}', CALL)
@example(b'{"value": ' + b'{"list": [' * 400 + b"]}" * 400 + b"}", b"[" * 100_000, CALL)
@example(b'{"value": {"list": [], "ref": []}}', b'{"value": [{"file": "a.py", "line": 99}]}', CALL)
def test_no_reply_is_our_fault_or_points_outside_the_submission(reply, when_loading, asked):
    agent, program = agent_that_says(reply, when_loading)
    places = [problem for problem in program.problems if problem.file]
    try:
        value = agent.ask(Call(asked, "A.f"))
    except Fault as fault:
        assert fault.status not in (Status.PASSED, Status.GRADER_FAULT)
        assert fault.message.startswith("A.f ")
        places += fault.trace
    else:
        value = value_json(value)
        assert not isinstance(value, list)
        assert not isinstance(value, dict) or isinstance(value.get("ref", 0), int)
        assert json.dumps(value).count("{") < 400
    assert {(problem.file, problem.line) for problem in places} <= {("a.py", 1), ("a.py", 2)}


@settings(max_examples=60)
@given(VALUES)
def test_every_well_formed_value_comes_through(value):
    agent, _ = agent_that_says(json.dumps({"value": value}).encode())
    sent_back = value_json(agent.ask(Call(CALL, "A.f")))  # in which an object needs no class
    assert json.dumps(sent_back) == json.dumps(value).replace(', "class": "A"', "")
