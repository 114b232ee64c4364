"""`evenhand new --from SOLUTION --tests FILE`"""

import pytest

from commands import evenhand
from evenhand.authoring.scaffold.draft import draft_from
from evenhand.authoring.scaffold.placement import place
from evenhand.errors import InputError

JAVA = {
    "Half.java": b"public class Half { public static int of(int n) { return n / 2; } public void spare() { } }",
    "HalfTest.java": b"""import org.junit.*;
        public class HalfTest { @Test public void even() { Assert.assertEquals(4, Half.of(8)); } }""",
}
PYTHON = {
    "maths.py": b"def half(n): return n // 2\ndef spare(): pass",
    "checks.py": b"import maths\ndef test_even(): assert maths.half(8) == 4",
}


@pytest.mark.parametrize("files", [pytest.param(JAVA, marks=pytest.mark.java), PYTHON])
def test_a_draft_grades_at_once(tmp_path, files):
    place(files, tmp_path / "solution")
    draft = draft_from(tmp_path / "solution", "half", None, [tmp_path / "solution" / list(files)[1]])
    place(draft.files, tmp_path / "course")
    assert "Score 1 / 1 " in evenhand("grade", "../solution", cwd=tmp_path / "course").stdout
    assert b"self" not in draft.files[f"student_template/half/{draft.language}/TASK.md"], "a function takes none"
    assert b"spare" not in draft.files["rubric/half/rubric.toml"]


def test_a_file_without_tests_is_refused(tmp_path):
    place(PYTHON, tmp_path)
    with pytest.raises(InputError, match="No test was found in maths"):
        draft_from(tmp_path, "half", None, [tmp_path / "maths.py"])
