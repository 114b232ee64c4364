"""A reproduction is shown only if it fails in fresh state as the check did."""

from proxy.courses import grade_checks

DECLARED = """
[classes.Link]
members = ["String name"]
[classes.Chain]
members = ["Chain()", "Link get(int index)"]
"""
GET_MOVES_THE_START = """
class Link:
    def __init__(self, name): self.name = name
    def __str__(self): return self.name

class Chain:
    def __init__(self): self.links = [Link(name) for name in "abcdef"]
    def get(self, index):
        del self.links[:index]
        return self.links[0]
"""
CHECK = """
chain = work.Chain()
chain.get(1)
chain.get(2)
fail("get returned the wrong link.", expected="c", actual="d")
"""


def test_a_call_is_kept_where_the_right_object_would_come_back_without_it(tmp_path):
    check = grade_checks(tmp_path, DECLARED, {"chain.py": GET_MOVES_THE_START}, {"get": CHECK})["get"]
    assert check.reproduction.endswith("chain.get(1)\nprint(chain.get(2))  # expected c, got d")


def test_there_is_none_where_a_caught_refusal_may_have_changed_the_answer(tmp_path):
    code = "import os\ndef status(): return os.system('exit 0')"
    checks = {"status": "assert work.status() == 7"}
    check = grade_checks(tmp_path, 'functions = ["int status()"]', {"shell.py": code}, checks)["status"]
    assert (check.status, check.reproduction) == ("wrong_answer", None)
