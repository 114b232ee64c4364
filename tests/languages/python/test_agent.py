"""The messages of docs/agents.md."""

import os
import sys
from pathlib import Path

import pytest

import evenhand

CARDS = """
    from enum import Enum, IntEnum

    LIMIT = 52

    class Colour(Enum):
        RED = "r"

        def __str__(self):
            return "red"

    class Rank(IntEnum):
        ACE = 14

    class Card:
        made = 0

        def __init__(self, value, colour=None):
            Card.made += 1
            self.__value = value
            self._colour = colour
            self.next = None

        @property
        def value(self):
            return self.__value

        def __double(self):
            return self.__value * 2

        def name(self):
            return "card"

        def __eq__(self, other):
            return self.value == other.value

        def __str__(self):
            return f"Card {self.value}"

    class Uno(Card):
        def __init__(self, colour, value):
            super().__init__(value, colour)

        def name(self):
            return "uno"

    class Hand(list):
        pass

    def echo(value):
        return value

    def kind(value):
        return type(value).__name__

    def others():
        return (1, 2), range(2), frozenset([3]), Rank.ACE, len
"""
RED = {"static": "card.py//Colour", "name": "RED"}


def test_an_empty_program_loads(start):
    assert start({}).problems == []


def test_values_go_there_and_back(start):
    agent = start(CARDS)
    plain = [None, True, -3, 2**70, 2.5, "♠\0\ud83d", {"float": "nan"}, {"float": "-inf"}, RED]
    for value in (*plain, {"list": [1, {"list": []}]}, {"set": [1]}, {"map": [["a", RED]]}):
        assert agent.call("card", "echo", value) == value
    assert agent.call("card", "kind", {"list": []}) == "list"
    assert agent.call("card", "echo", {"static": "card.py", "name": "LIMIT"}) == 52
    assert agent.call("card", "others")["list"] == [
        {"list": [1, 2], "tuple": True},
        {"list": [0, 1]},
        {"set": [3]},
        {"static": "card.py//Rank", "name": "ACE", "value": 14},
        {"ref": 1, "class": "builtin_function_or_method"},
    ]


def test_objects_and_their_members(start):
    agent = start(CARDS)
    card, uno = agent.new("Card", 3), agent.new("Uno", RED, 3)
    assert (card, uno) == ({"ref": 1, "class": "Card"}, {"ref": 2, "class": "Uno"})
    assert agent.call(uno, "name") == "uno"
    assert agent.call(uno, "name", of="Card") == "card"
    assert agent.call(uno, "__double") == 6
    assert agent.value("get", on=uno, member="value") == agent.value("get", on=uno, member="__value") == 3
    assert agent.value("get", "Card", member="made") == 2
    assert agent.value("set", on=card, member="next", args=[uno]) is None
    assert agent.value("get", on=card, member="next") == uno
    assert agent.value("eq", on=card, args=[uno]) is True
    assert (agent.value("str", on=card), agent.value("str", on=RED)) == ("Card 3", "red")
    hand = agent.new("Hand", {"list": [card]})
    assert hand["class"] == "Hand"
    assert agent.value("items", on=hand) == {"list": [card]}


def test_fields_follow_a_cycle_once(start):
    agent = start(CARDS)
    first, second = agent.new("Card", 1), agent.new("Uno", RED, 2)
    agent.value("set", on=first, member="next", args=[second])
    agent.value("set", on=second, member="next", args=[first])
    answer = agent.ask("fields", on=first)
    assert dict(answer["value"]["map"]) == {"made": 2, "__value": 1, "_colour": None, "next": second}
    assert answer["objects"]["2"] == {"__value": 2, "_colour": RED, "next": first}
    assert agent.value("fields", on=RED) == {"map": [["value", "r"]]}
    assert agent.value("fields", "Card") == {"map": [["made", 2]]}


def test_fields_of_slots_records_and_long_chains(start):
    agent = start("""
        from typing import NamedTuple

        class Pair(NamedTuple):
            left: int

        class Node:
            __slots__ = ("next", "unset")

            def __init__(self, count):
                self.next = Node(count - 1) if count else Pair(7)
    """)
    objects = agent.ask("fields", on=agent.new("Node", 0))["objects"]
    assert objects == {"1": {"next": {"ref": 2, "class": "Pair"}}, "2": {"left": 7}}
    assert len(agent.ask("fields", on=agent.new("Node", 400))["objects"]) == 300


def test_odd_objects_do_not_confuse_it(start):
    agent = start("""
        class Odd(Exception):
            def __eq__(self, other): return True
            def __hash__(self): return 0
            def __str__(self): raise Odd()
            def __getattr__(self, name): print("ran"); return self

        class Text(str):
            def __eq__(self, other): return True

        def both(): return [Odd(), Odd(), Text("x")]
        def throw(): raise Odd()
    """)
    first, second, text = agent.call("card", "both")["list"]
    assert [first["ref"], second["ref"], text["class"]] == [1, 2, "Text"]
    assert agent.value("fields", on=first) == {"map": []}
    assert agent.printed == ""
    assert agent.ask("str", on=first)["error"]["type"] == "Odd"
    assert agent.error("card", "throw")["family"] == ["Odd", "Exception", "BaseException"]


def test_each_kind_of_error(start):
    agent = start("""
        import abc, sys
        def outer(): inner()
        def inner(): [][0]
        def deep(): deep()
        def leave(): exit(3)
        def stop(): quit()
        def huge(): return "x" * 2_000_000
        def circle(): items = []; items.append(items); return items
        def hungry(): return bytearray(1 << 50)
        class Shape(abc.ABC):
            @abc.abstractmethod
            def area(self): ...
    """)
    error = agent.error("card", "outer")
    assert (error["kind"], error["family"][:2]) == ("exception", ["IndexError", "LookupError"])
    assert [tuple(each.values()) for each in error["trace"]] == [("card.py", 3, "inner"), ("card.py", 2, "outer")]
    [frame] = agent.error("card", "deep")["trace"]
    assert frame.pop("times") > 900
    assert frame == {"file": "card.py", "line": 4, "function": "deep"}
    assert [agent.error("card", name)["code"] for name in ("leave", "stop")] == [3, 0]
    assert [agent.error("card", name)["kind"] for name in ("huge", "circle", "absent")] == ["reply", "reply", "missing"]
    assert agent.ask("new", "Shape")["error"]["kind"] == "missing"
    answer = agent.ask("call", "card", member="hungry")
    assert (answer["error"]["kind"], answer["needs_restart"]) == ("memory", True)


def test_threads_fit_in_memory_and_one_left_running_spends_the_agent(start):
    agent = start("""
        import threading
        def many(finish):
            done = threading.Event()
            threads = [threading.Thread(target=done.wait) for _ in range(60)]
            for each in threads: each.start()
            if finish:
                done.set()
                for each in threads: each.join()
    """)
    assert agent.ask("call", "card", member="many", args=[True]) == {"value": None}
    assert agent.ask("call", "card", member="many", args=[False]) == {"value": None, "needs_restart": True}


def test_fresh_undoes_state_patches_and_seeds(start):
    agent = start("""
        import builtins, io, math, random, sys
        calls = []

        def spoil():
            calls.append(1)
            random.seed(1)
            random.randint = lambda *_: 4
            math.hidden = builtins.hidden = 1
            builtins.len = builtins.type = builtins.isinstance = None
            sys.setrecursionlimit(90)
            sys.stdout = io.StringIO()
            return [1]

        def look():
            print("shown")
            gone = not hasattr(math, "hidden") and not hasattr(builtins, "hidden")
            return [len(calls), random.randint(1, 1), gone, sys.getrecursionlimit(), random.getrandbits(64)]
    """)
    draws = set()
    for _ in range(2):
        assert agent.call("card", "spoil") == {"list": [1]}
        *state, draw = agent.call("card", "look", fresh=True)["list"]
        assert (state, agent.printed) == ([0, 1, True, 1000], "shown\n")
        draws.add(draw)
    assert len(draws) == 2


@pytest.mark.parametrize(
    "setting",
    [
        'sys.stdout.reconfigure(encoding="utf-8")',
        'sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")',
        'sys.stdout = codecs.getwriter("utf-8")(sys.stdout.detach())',
        'sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8")',
    ],
)
def test_a_program_may_set_up_its_output(start, setting):
    agent = start(f"import codecs, io, sys\n{setting}\nprint('♠', end='')\nprint('aside', file=sys.stderr)")
    assert [agent.main("card", fresh=True) for _ in range(3)] == ["♠"] * 3


def test_a_program_gets_arguments_and_input(start):
    agent = start("import sys\nprint(sys.argv[1:], input('Name? '))")
    assert agent.main("card", args=["a"], input="Zoë\nleft over\n") == "Name? ['a'] Zoë\n"
    assert agent.ask("main", "card")["error"]["type"] == "EOFError"


def test_constructor_calls_are_seen_even_if_the_program_fails(start):
    agent = start({"card.py": CARDS, "game.py": "from card import *\nUno(value=1, colour=Colour.RED)\nCard(2)\n1 / 0"})
    answer = agent.ask("main", "game", watch=["card.py//Card", "card.py//Uno"])
    assert answer["error"]["type"] == "ZeroDivisionError"
    assert answer["seen"] == [
        {"class": "card.py//Uno", "args": [RED, 1]},
        {"class": "card.py//Card", "args": [2, None]},
    ]


def test_supplied_data_can_be_read(start, tmp_path):
    (tmp_path / "names.txt").write_text("Zoë", "utf-8")
    assert start("print(open('names.txt').read())", folder=tmp_path).main("card") == "Zoë\n"


def test_installed_packages_cannot_be_imported(start):
    assert start("def load(): import pytest").error("card", "load")["type"] == "ModuleNotFoundError"


@pytest.mark.linux
def test_installed_packages_cannot_be_read(start):
    agent = start("def read(path): return open(path).read(1)")
    inside = next((Path(os.__file__).parent).glob("site-packages/*/__init__.py"), pytest.__file__)
    for path in (inside, pytest.__file__, evenhand.__file__):
        assert agent.error("card", "read", str(path))["type"] == "PermissionError"


def test_code_that_patches_json_does_not_reach_the_agents_own(start):
    source = """
        import builtins, json
        def spoil():
            text = json.dumps([1])
            json.JSONEncoder.encode = json.JSONEncoder.iterencode = json.JSONDecoder.decode = json.loads = None
            builtins.isinstance = builtins.len = None
            return text
        """
    agent = start({"card.py": source, "deck.py": "def same(value):\n    return value"})
    assert agent.ask("call", "card", member="spoil") == {"value": "[1]"}
    assert agent.ask("call", "deck", member="same", args=["é"]) == {"value": "é"}


@pytest.mark.parametrize("lines", [2, 40_000])
@pytest.mark.parametrize(
    "reader",
    [
        "open(0).read()",
        "b''.join(iter(lambda: os.read(0, 999), b'')).decode()",
        "sys.stdin.buffer.read().decode()",
        "''.join(fileinput.input())",
        "input() + '\\n' + sys.stdin.read()",
        "open('/dev/stdin').read()" if sys.platform == "linux" else "sys.stdin.read()",
    ],
)
def test_typed_input_reaches_descriptor_0(start, reader, lines):
    agent = start(f"import fileinput, os, sys\ndef main():\n    print(({reader}).count('é\\n'))\nmain()")
    for _ in range(2):
        assert agent.ask("main", "card", input="é\n" * lines, fresh=True) == {"value": None}
        assert agent.printed == f"{lines}\n"


def test_input_that_is_not_read_is_gone_and_descriptor_1_is_flushed(start):
    agent = start("""
        import os
        def rest(): return os.read(0, 9).decode()
        if __name__ == "__main__":
            out = open(1, "w")
            out.write(input())
        """)
    assert agent.ask("main", "card", input="a\n" * 100_000, fresh=True) == {"value": None}
    assert agent.printed == "a"
    assert agent.call("card", "rest") == ""
    assert agent.main("card", input="b\n", fresh=True) == "b"


def test_status_0_under_main_is_a_normal_end(start):
    agent = start("""
        import sys
        def leave(code): sys.exit(code)
        def main(code=0): leave(code)
        if __name__ == "__main__":
            print("Bye")
            exit()
        """)
    assert agent.main("card") == "Bye\n"
    assert agent.call("card", "main") is None
    assert agent.error("card", "main", 2)["code"] == 2
    assert agent.error("card", "leave", 0)["kind"] == "exit"


def test_fresh_returns_to_the_folder_and_closes_files(start):
    agent = start("""
        import os, sys
        def wander():
            began = os.getcwd()
            os.chdir(os.sep)
            sys._kept = [*getattr(sys, "_kept", []), open(os.__file__)]
            return [began, os.open(os.__file__, os.O_RDONLY)]
        """)
    assert agent.call("card", "wander", fresh=True) == agent.call("card", "wander", fresh=True)


def test_tuples_and_huge_integers_cross_both_ways(start):
    agent = start("def shown(value): return repr(value)\ndef same(value): return value")
    pair = {"list": [1, {"list": [2], "tuple": True}], "tuple": True}
    assert agent.call("card", "shown", {"map": [[pair, {"set": [{"set": [3]}]}]]}) == "{(1, (2,)): {frozenset({3})}}"
    assert agent.call("card", "same", pair) == pair
    huge = {"int": f"{-(10**5000):x}"}
    assert agent.call("card", "same", huge) == huge


def test_attempts_are_reported_even_when_caught(start):
    agent = start("""
        import decimal, os
        def clear():
            try: open("Absent.txt")
            except OSError: os.system("")
        def read():
            try: open("Absent.txt")
            except OSError: raise ValueError("No table.")
        def harmless():
            import asyncio, csv
            asyncio.run(asyncio.sleep(0))
        """)
    missing = {"kind": "file", "file": "card.py", "path": "Absent.txt"}
    program = {"kind": "program", "file": "card.py", "line": 4}
    assert agent.ask("call", "card", member="clear")["refused"] == [missing | {"line": 3}, program]
    assert agent.ask("call", "card", member="read")["refused"] == [missing | {"line": 6, "thrown": True}]
    assert agent.ask("call", "card", member="harmless") == {"value": None}


def test_a_program_lasts_until_its_threads_end(start):
    assert start("import threading\nthreading.Timer(0.05, print, ['late']).start()").main("card") == "late\n"


def test_the_first_of_the_paths_is_the_programs_folder(start):
    agent = start("import os, sys\nprint(os.path.samefile(sys.path[0], os.path.dirname(__file__)))")
    assert agent.main("card") == "True\n"


@pytest.mark.linux
@pytest.mark.parametrize(
    ("call", "kind"), [("multiprocessing.Pool(1)", "program"), ("os.get_terminal_size()", "terminal")]
)
def test_a_refusal_without_an_audit_event_is_told_from_its_error(start, call, kind):
    agent = start(f"import multiprocessing, os\ndef work(): {call}")
    assert agent.ask("call", "card", member="work")["refused"][-1] == {"kind": kind, "thrown": True}
