"""However the files are laid out, and whatever else they do, their classes load."""

import pytest

from evenhand.errors import GraderError
from languages.python.programs import PYTHON, build, numbered

CARD = """
class Card:
    def __init__(self, value):
        self._value = value

    def get_value(self):
        return self._value
"""
GAME = "from card import Card\nprint(Card(3).get_value())"


IMPORTS = [
    ("from m02.card import Card", "Card"),
    ("from .card import Card", "Card"),
    ("from card import *", "Card"),
    ("from Card import Card as Base", "Base"),
    ("import m02.card as module", "module.Card"),
    ("import m02.card", "m02.card.Card"),
    ("from m02 import card", "card.Card"),
    ("from . import card", "card.Card"),
    ("from m02 import Card", "Card"),
]


@pytest.mark.parametrize("folder", ["m02/", "", "Project/src/m02/"])
def test_imports_resolve(start, folder):
    heirs = numbered(f"{line}\nclass Uno({name}): pass" for line, name in IMPORTS)
    sources = {"card.py": CARD, "__init__.py": "from .card import Card", **heirs}
    agent = start({folder + path: text for path, text in sources.items()})
    assert agent.problems == []
    for file in heirs:
        assert agent.call(agent.new(f"{folder}{file}//Uno", 4, fresh=True), "get_value", of="Card") == 4, file


def test_a_module_is_one_module_by_every_route(start):
    game = "import card, m02.card\nfrom .Card import Card\nprint(card.Card is m02.card.Card is Card)"
    assert start({"m02/card.py": CARD, "m02/game.py": game}).main("game") == "True\n"


def test_imports_may_go_round_in_a_circle(start):
    agent = start(
        {
            "card.py": "from uno import Uno\nclass Card:\n    def is_uno(self): return isinstance(self, Uno)",
            "uno.py": "from card import Card\nclass Uno(Card): pass",
        }
    )
    for name in ("Uno", "Card"):
        assert agent.call(agent.new(name, fresh=True), "is_uno") is (name == "Uno")


def test_a_stray_file_hides_no_standard_module_and_hooks_gain_nothing(start):
    hook = "import builtins\nprint('hooked')\nbuiltins.print = None"
    game = "import random\nprint(random.randint(2, 2))"
    agent = start(
        {
            "random.py": "import random\nprint(random.randint(9, 9)",
            "sitecustomize.py": hook,
            "conftest.py": hook,
            "game.py": game,
        }
    )
    assert agent.main("game", fresh=True) == "2\n"
    assert agent.program.problems == []


@pytest.mark.parametrize(
    "game",
    [
        "from statistics import mean\nprint(mean([1]))",
        "from statistics import *\nprint(mean([1]))",
        "import statistics as own\nprint(own.mean([1]))",
    ],
)
def test_a_helper_may_be_named_like_a_standard_module(start, game):
    agent = start({"statistics.py": "def mean(values): return 'mine'", "game.py": game})
    assert agent.main("game") == "mine\n"


def test_no_folder_of_this_machine_is_shown(start):
    agent = start("from numbers import double\nimport json\ndef fail(): raise ValueError(json, __file__)")
    assert agent.problems[0]["message"] == "ImportError: cannot import name 'double' from 'numbers'"
    assert agent.error("card", "fail")["message"].replace("\\", "/").count("/") == 1  # of json/__init__.py


def test_a_graded_class_may_lie_in_a_file_with_a_standard_name(start):
    queue = "import queue\nclass Queue:\n    size = queue.Queue(5).maxsize"
    assert (
        start({"queue.py": queue, "game.py": "from queue import Queue\nprint(Queue.size)"}, ["Queue"]).main("game")
        == "5\n"
    )


def test_supplied_sources_replace_copies(start):
    sources = {"lib/dice.py": "def roll(): return 1", "game.py": "import dice\nprint(dice.roll())"}
    agent = start(sources, supplied={"dice.py": "def roll(): return 6"})
    assert agent.main("game") == "6\n"
    assert [found.name for found in agent.program.classes] == ["game"]
    assert [file.path for file in agent.program.files] == ["game.py"]


def test_a_broken_supplied_source_is_our_fault():
    with pytest.raises(GraderError, match=r"dice\.py"):
        build({}, supplied={"dice.py": "def ("})


DEMOS = [
    "card = Card(int(input('Value? ')))\nprint(card.get_value())",
    "print(Card(1).get_value())\nexit()",
    "import sys\nsys.exit(1)",
    "def main():\n    while True:\n        print(input())\nmain()",
    "while True:\n    pass",
    "card = Card()\ncard.absent()",
    "for value in range(3):\n    print(Card(value))",
    "assert Card(1).get_value() == 2",
    "raise SystemExit(Card(1).get_value())",
    "try:\n    answer = input()\nexcept EOFError:\n    quit()",
    "import time\ntime.sleep(99)",
    "print('oops'",
    "class Trial:\n    print(Card(input()))",
    "if __name__ == '__main__':\n    import absent\n    absent.run()",
]


def test_demo_code_stops_nothing_and_prints_nothing(start):
    cards = numbered(f"{CARD}\n{demo}\n\nclass Later(Card): pass" for demo in DEMOS)
    games = numbered((GAME.replace("card", file.removesuffix(".py")) for file in cards), "game")
    agent = start(cards | games)
    assert (agent.problems, agent.printed) == ([], "")
    for card, game in zip(cards, games, strict=True):
        assert agent.call(agent.new(f"{card}//Later", 4, fresh=True), "get_value") == 4, card
        assert agent.main(game, fresh=True) == "3\n", card
    assert [file.path for file in agent.program.files if not PYTHON.survey(file).runnable] == []


def test_demo_code_leaves_no_shared_state_behind(start):
    agent = start("""
        class Card:
            made = 0
            def __init__(self):
                Card.made += 1
        first = Card()
        print(first)
    """)
    assert agent.value("get", "Card", member="made") == 0


SET_UPS = [
    "names = {1: 'ace'}",
    "names = {}\nfor number, name in enumerate(['ace'], 1):\n    names[number] = name",
    "names = {}\nnames.update({1: 'ace'})",
    "def make():\n    print('making')\n    return {1: 'ace'}\nnames = make()",
    "names = {}\ndef fill():\n    names[1] = 'ace'\nfill()",
    "try:\n    from absent import names\nexcept ImportError:\n    names = {1: 'ace'}",
    "class Table(dict): pass\nnames = Table({1: 'ace'})",
]


def test_set_up_that_a_class_needs_is_run(start):
    files = numbered(
        f"class Card:\n    def name(self): return names[1]\n{code}\nprint(Card().name())" for code in SET_UPS
    )
    agent = start(files)
    assert (agent.problems, agent.printed) == ([], "")
    for file in files:
        assert (agent.call(agent.new(f"{file}//Card", fresh=True), "name"), agent.printed) == ("ace", ""), file


def test_set_up_that_fails_takes_only_its_users(start):
    agent = start("""
        import numpy, math
        TABLE = [1][2]
        def endless():
            while len("a"): pass
        SLOW = endless()
        class Uno(Absent): pass
        def table(): return TABLE
        def array(): return numpy.array([])
        def slow(): return SLOW
        def floor(): return math.floor(2.5)
    """)
    assert [(problem["line"], problem["message"].partition(":")[0]) for problem in agent.problems] == [
        (1, "ModuleNotFoundError"),
        (2, "IndexError"),
        (5, "This statement does not finish."),
        (6, "NameError"),
    ]
    assert agent.call("card", "floor", fresh=True) == 2
    causes = [agent.error("card", name)["cause"] for name in ("array", "table", "slow")]
    assert causes == ["card.py:1", "card.py:2", "card.py:5"]
    assert agent.ask("new", "Uno")["error"]["cause"] == "card.py:6"


def test_a_script_runs_whole_and_in_order(start):
    agent = start(f"print('start')\n{CARD}\nprint(Card(1).get_value())\nif __name__ == '__main__':\n    print('end')")
    assert agent.main("card") == "start\n1\nend\n"


def test_a_script_may_leave_its_work_to_the_library(start):
    agent = start("import unittest\nclass T(unittest.TestCase):\n    def test(self): print('ok')\nunittest.main()")
    assert agent.program.classes[0].runnable
    agent.ask("main", "card")
    assert agent.printed == "ok\n"


def test_building_runs_nothing(tmp_path):
    build(f"class Card:\n    MADE = open({str(tmp_path / 'made')!r}, 'w')")
    assert not list(tmp_path.iterdir())
