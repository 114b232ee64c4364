"""Imports that are free, and imports that are mistaken."""

from languages.python.programs import numbered

FOR_TYPE_CHECKERS = [
    ("from typing import override", "@override", "int"),
    ("from typing_extensions import override, Self, TypeIs", "@override", "Self"),
    ("import typing_extensions as te", "@te.deprecated('old')", "te.Self"),
    ("from overrides import overrides", "@overrides(check_signature=False)", "int"),
    ("from numpy.typing import NDArray", "", "NDArray[int]"),
    ("import pandas as pd", "", "'pd.Series'"),
]


def test_what_only_informs_a_type_checker_is_free(start):
    form = "{}\nclass Card:\n    {}\n    def one(self) -> {}: return 1"
    agent = start(files := numbered(form.format(*case) for case in FOR_TYPE_CHECKERS))
    assert (agent.problems, agent.program.caveats) == ([], [])
    for file in files:
        assert agent.call(agent.new(f"{file}//Card", fresh=True), "one") == 1, file


def test_importing_a_class_as_a_module_is_the_cause_of_what_follows(start):
    game = "import Deck\nimport Hand\nprint(Deck(), Hand())"
    agent = start({"deck.py": "class Deck: pass\nclass Hand: pass", "game.py": game})
    assert [problem.line for problem in agent.program.problems] == [1, 2]
    assert "`from deck import Hand`" in agent.program.problems[1].explanation
    assert (agent.ask("main", "game")["error"]["cause"], agent.program.caveats) == ("game.py:1", [])
