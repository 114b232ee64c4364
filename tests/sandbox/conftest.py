"""Tiny programs that run each request, and the two ways of running them."""

import sys
import sysconfig
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from evenhand.sandbox import Budget, Process

MB = 1024 * 1024
BUDGET = Budget(cpu=20, wall=20, output=8 * MB, reply=8 * MB, threads=8)
PYTHON_AGENT = """
import os, runpy, sys, time
if sys.argv[1:]:
    runpy.run_path(sys.argv[1], run_name="__main__")
marker = sys.stdin.buffer.readline().strip()
for line in sys.stdin.buffer:
    answer = ""
    try:
        exec(eval(line))
    except Exception as error:
        answer = type(error).__name__
    sys.stdout.buffer.write(marker + str(answer).encode() + b"\\n")
    sys.stdout.flush()
"""


class Program(Process):
    def ask(self, request, **limits):
        return self.exchange(repr(request).encode(), replace(BUDGET, **limits))

    def answer(self, request):
        exchange = self.ask(request)
        assert exchange.stop is None, exchange
        return exchange.reply.decode()


@pytest.fixture(params=[pytest.param("linux", marks=pytest.mark.linux), "portable"])
def either_path(request, monkeypatch):
    monkeypatch.setenv("EVENHAND_SANDBOX", request.param)
    return request.param


@pytest.fixture
def linux_path(monkeypatch):
    monkeypatch.delenv("EVENHAND_SANDBOX", raising=False)


@pytest.fixture
def start():
    """Starts a `Program`, and closes it after the test."""
    started = []

    def start(command, **options):
        started.append(Program(command, **options))
        return started[-1]

    yield start
    for program in started:
        program.close()


@pytest.fixture
def origin():
    """How `python` comes about on Linux. A module that tries both ways overrides this with `either_origin`."""
    return "forked"


@pytest.fixture(params=["forked", "executed"])
def either_origin(request):
    return request.param


@pytest.fixture
def python(start, origin):
    """Starts a Python that runs each request, and replies with its `answer` or the name of its exception."""

    def python(readable=(), memory=256 * MB, **options):
        readable = [Path(sysconfig.get_path("stdlib")), *readable]
        if origin == "forked":
            options["server_environment"] = options.pop("environment", {})
        program = start([sys.executable, "-S", "-s", "-c", PYTHON_AGENT], readable=readable, memory=memory, **options)
        assert program.answer("answer = 6 * 7") == "42"
        return program

    return python


@pytest.fixture
def ends():
    """Waits for a process to end, and kills it if it does not."""

    def ends(process):
        try:
            for _ in range(1000):
                if process.status() == psutil.STATUS_ZOMBIE:
                    return True
                time.sleep(0.01)
            process.kill()
        except psutil.NoSuchProcess:
            return True
        return False

    return ends
