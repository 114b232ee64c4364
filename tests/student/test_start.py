import pytest

from commands import ROOT, write
from evenhand.student.record import RECORD_FILE
from student.courses import snapshot


def test_it_writes_the_template_and_the_task(run, tmp_path):
    done = run("start", "Module02", "--language", "Python", cwd=tmp_path)
    files = snapshot(tmp_path / "module02")
    assert files.pop(RECORD_FILE)
    template = snapshot(ROOT / "student_template/module02/python")
    assert files == {name: content for name, content in template.items() if "__pycache__" not in name}
    assert done.out.endswith("  cd module02\n  evenhand check\n")


def test_starting_again_brings_back_only_what_is_gone(run, tmp_path):
    run("start", "gofish", "-l", "python", cwd=tmp_path)
    work = write(tmp_path / "gofish", {"card.py": "mine", "TASK.md": "my notes"})
    before = snapshot(work)
    (work / "deck.py").unlink()
    done = run("start", "gofish", cwd=work)
    assert snapshot(work) == before
    assert "wrote deck.py" in done.out


def test_no_starter_is_put_beside_the_students_class_of_that_name(run, tmp_path):
    write(tmp_path / "work", {"src/Everything.java": "class Card {}\nclass Deck {}\n"})
    run("start", "gofish", "work", "-l", "java", cwd=tmp_path)
    assert {path.name for path in (tmp_path / "work").glob("*.java")} == {"GoFishHand.java", "TestDeck.java"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sleuth new", "--language java or --language python"),
        ("sleuth new -l c", "java or python, not in 'c'"),
        ("slueth -l java", "Did you mean 'sleuth'?"),
        ("week3.zip -l java", "no bundle at week3.zip"),
        ("gofish taken -l java", "holds your work on sleuth in java"),
        ("sleuth taken -l python", "holds your work on sleuth in java"),
        ("sleuth taken/TASK.md -l java", "is a file"),
        ("sleuth . -l java", "holds all your files"),
    ],
)
def test_a_wrong_call_writes_nothing(run, tmp_path, monkeypatch, words, said):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    run("start", "sleuth", "taken", "-l", "java", cwd=tmp_path)
    before = snapshot(tmp_path)
    done = run("start", *words.split(), cwd=tmp_path)
    assert said in done.err
    assert (done.code, snapshot(tmp_path)) == (2, before)
