"""The stock checks of a class's structure."""

import pytest

from grading.courses import grade, rubric

PET = """class Pet:
    def __init__(self, name): self._name = name
    @property
    def name(self): return self._name
    @name.setter
    def name(self, name): self._name = name
"""


@pytest.mark.parametrize(("setter", "score"), [('"void setName(String name)"', 10), ("", 0)])
def test_a_property_may_have_a_setter_only_if_the_task_asks_for_one(tmp_path, setter, score):
    top = f'[classes.Pet]\nmembers = ["Pet(String name)", "String getName()", {setter}]'
    course = {"rubric.toml": rubric("python", top, 'stock = [{ check = "private_state", of = "Pet" }]')}
    assert grade(tmp_path, course, {"pet.py": PET})[0].score == score
