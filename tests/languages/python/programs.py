"""Building small Python programs, and talking to their agent."""

import json
from pathlib import Path
from textwrap import dedent

from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.sandbox import Budget

PYTHON = language_named("python")
ROOT = Path(__file__).parents[3]
BUDGET = Budget(cpu=10, wall=10, output=1 << 20, reply=1 << 20, threads=64)


def files_of(sources):
    """One text is the file `card.py`."""
    named = {"card.py": sources} if isinstance(sources, str) else sources
    return [File(path, dedent(text).removeprefix("\n").encode()) for path, text in named.items()]


def build(sources, declared=(), supplied=None):
    return PYTHON.build(files_of(sources), declared, supplied or {})


def numbered(texts, stem="case"):
    """A file for each text, so that one agent can serve many cases: `case0.py`, `case1.py` and so on."""
    return {f"{stem}{index}.py": text for index, text in enumerate(texts)}


def class_named(program, name):
    """`name` may also be an id, such as `case3.py//Card`."""
    return next(found for found in program.classes if name in (found.name, found.id))


def members_of(sources, name="Card"):
    return {member.name: member for member in class_named(build(sources), name).members}


class Agent:
    def __init__(self, program, folder=None):
        self.program = program
        self.process = PYTHON.launch(256 << 20, folder)
        self.problems = self.value("load", **program.code, reply_limit=BUDGET.reply)

    def ask(self, op, of=None, **request):
        """`of` names the target class or module."""
        request = {"op": op, **request} | ({"class": class_named(self.program, of).id} if of else {})
        exchange = self.process.exchange(json.dumps(request).encode(), BUDGET)
        assert exchange.stop is None
        self.printed = exchange.printed
        return json.loads(exchange.reply)

    def value(self, op, of=None, **request):
        answer = self.ask(op, of, **request)
        assert "value" in answer, answer
        return answer["value"]

    def new(self, of, *args, **request):
        return self.value("new", of, args=args, **request)

    def call(self, target, member, *args, **request):
        return self.value("call", member=member, args=args, **_target(target), **request)

    def error(self, target, member, *args):
        return self.ask("call", member=member, args=args, **_target(target))["error"]

    def main(self, of, **request):
        self.value("main", of, **request)
        return self.printed


def _target(target):
    return {"of": target} if isinstance(target, str) else {"on": target}
