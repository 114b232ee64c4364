"""`evenhand doctor` fails where `grade` would."""

import pytest

from commands import evenhand

NO_JDK = {"PATH": "/nowhere", "JAVA_HOME": ""}
PORTABLE = {"EVENHAND_SANDBOX": "portable"}


@pytest.mark.java
@pytest.mark.linux
def test_all_is_well(tmp_path):
    done = evenhand("doctor", "--require-sandbox", cwd=tmp_path, env={"EVENHAND_SANDBOX": ""})
    assert (done.returncode, done.stdout.count("  ok  ")) == (0, 16)
    assert done.stdout.endswith("Everything works.\n")


def test_a_missing_jdk_fails_and_shows_both_ways_out(tmp_path):
    done = evenhand("doctor", cwd=tmp_path, env=NO_JDK)
    assert done.returncode == 3
    assert "Java work needs a JDK" in done.stdout
    assert "evenhand doctor --language python" in done.stdout


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["--require-sandbox"], 3)])
def test_a_student_needs_neither_a_jdk_nor_linux(tmp_path, arguments, status):
    done = evenhand("doctor", "--language", "python", *arguments, cwd=tmp_path, env=NO_JDK | PORTABLE)
    assert (done.returncode, done.stdout.count("MISSING")) == (status, 5)
    assert "JDK" not in done.stdout
