"""The quick look at one file."""

from languages.python.programs import PYTHON, files_of


def test_survey():
    [game, unit, broken] = files_of(
        {
            "m02/Game (1).py": "import os\nfrom m02.uno import Uno\nclass A:\n    class B: pass\nUno(1).colour",
            "test_card.py": "import unittest\nclass T(unittest.TestCase): pass",
            "card.py": "Suit = Enum('Suit', 'A')\nclass Card\n  def f(self: hidden\ndef main(): print()",
        }
    )
    survey = PYTHON.survey(game)
    assert (survey.declares, survey.provides, survey.package) == (("A", "B"), ("Game",), "m02")
    assert (survey.refers, survey.runnable, survey.is_test) == ({"os", "m02", "uno", "Uno"}, True, False)
    assert {"Uno", "colour"} <= survey.mentions
    assert PYTHON.survey(unit).is_test
    survey = PYTHON.survey(broken)
    assert (set(survey.declares), survey.runnable, "hidden" in survey.mentions) == ({"Suit", "Card"}, False, True)


def test_a_module_that_is_loaded_by_name_is_referred_to():
    [file] = files_of("import importlib\nprices = importlib.import_module('shop.config').PRICES")
    assert {"shop", "config"} <= PYTHON.survey(file).refers


def test_a_name_that_may_hold_a_function_is_noted():
    [file] = files_of("WORDS = {}\nspell = WORDS.get\ntotal = 1 + 2")
    assert PYTHON.survey(file).methods == {"spell"}
