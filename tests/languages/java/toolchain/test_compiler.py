"""Keeping the compiler alive."""

import os
from dataclasses import replace

import pytest

from evenhand.languages.java.toolchain import compiler, early_start
from languages.java.programs import ONE, build, class_of, file

pytestmark = pytest.mark.java


@pytest.mark.parametrize(
    "body",
    ["int a = " + "(" * 20_000 + "1" + ")" * 20_000 + ";", "void f() {" + "try { f(); } finally {" * 40 + "}" * 41],
    ids=["deep", "slow"],
)
def test_a_source_that_stops_the_compiler_costs_only_its_file(load, monkeypatch, body):
    """The rest is compiled by a new process."""
    monkeypatch.setattr(compiler, "_BUDGET", replace(compiler._BUDGET, cpu=3))
    program = build({"Card.java": ONE, "Hard.java": f"class Hard {{ {body} }}"})
    assert "gave up" in class_of(program, "Hard").broken.message
    assert load(program).call("Card", "one") == 1


@pytest.mark.linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_its_own_compiler():
    ours = compiler.COMPILER.start()
    if (child := os.fork()) == 0:
        try:
            os._exit(0 if build(ONE).code["classes"] and compiler.COMPILER.start() is not ours else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert build(ONE).code["classes"] and compiler.COMPILER.start() is ours


def test_what_was_compiled_ahead_answers_only_the_same_request(monkeypatch):
    early_start.start([file("class Deck { }", "Deck.java")], None)
    assert list(build(ONE).code["classes"]) == ["Card"]
    early_start.start([file(ONE)], None)
    process, sent = compiler.COMPILER.start(), []
    exchange = process.exchange
    monkeypatch.setattr(process, "exchange", lambda request, budget: sent.append(request) or exchange(request, budget))
    assert list(build(ONE).code["classes"]) == ["Card"]
    assert sent == [None]
