"""Building Java sources, and talking to an agent that has loaded them."""

import json
from pathlib import Path
from textwrap import dedent

from evenhand.intake import File
from evenhand.languages.java.language import LANGUAGE
from evenhand.sandbox import Budget

ROOT = Path(__file__).parents[3]
BUDGET = Budget(cpu=10, wall=10, output=1 << 20, reply=1 << 20, threads=64)
MEMORY = 256 << 20
ONE = "public class Card { static int one() { return 1; } }"


def file(text, path="Card.java"):
    return File(path, dedent(text).lstrip("\n").encode())


def build(sources, declared=(), supplied=None):
    """`sources` is one text, for Card.java, or several by path."""
    by_path = {"Card.java": sources} if isinstance(sources, str) else sources
    return LANGUAGE.build([file(text, path) for path, text in by_path.items()], declared, supplied or {})


def sources_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in sorted(folder.rglob("*.java"))}


def class_of(program, name):
    (found,) = (known for known in program.classes if known.name == name)
    return found


def member_of(program, path):
    owner, name = path.split(".")
    return next(member for member in class_of(program, owner).members if member.plain_name == name)


class Agent:
    def __init__(self, folder=None):
        self.process = LANGUAGE.launch(MEMORY, folder)
        self.printed = ""

    def load(self, program):
        assert self.value("load", **program.code, reply_limit=BUDGET.reply) == []
        return self

    def ask(self, op, **request):
        """`of` stands for the key `class`."""
        request = {"class" if key == "of" else key: value for key, value in request.items()}
        exchange = self.process.exchange(json.dumps({"op": op, **request}).encode(), BUDGET)
        self.printed = exchange.printed
        assert exchange.stop is None
        return json.loads(exchange.reply)

    def value(self, op, **request):
        answer = self.ask(op, **request)
        assert "value" in answer, answer
        return answer["value"]

    def new(self, name, *args):
        return self.value("new", of=name, args=args)

    def call(self, target, member, *args, **more):
        """The value, or else the error. A `target` that is a string names a class."""
        answer = self.ask(
            "call", **{"of" if isinstance(target, str) else "on": target}, member=member, args=args, **more
        )
        return answer["value"] if "value" in answer else answer["error"]
