"""From an upload to the files that are graded. Equal files get equal scores, so few of these are graded too."""

import json

import pytest

from commands import LANGUAGES, ROOT, evenhand, lost, write
from evenhand.errors import InputError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import read_upload
from evenhand.languages.java.toolchain.jdk import find_jdk
from evenhand.matching import selection
from evenhand.rubric.course import Course
from intake.packing import SUFFIXES, gather, zipped
from intake.shapes import SHAPES, compiled, reference, under, wrong

COURSE = Course(ROOT)
MODULE02, SLEUTH = COURSE.assignment("module02"), COURSE.assignment("sleuth")
BOTH = ["java", "python"]


def selected(files, assignment=SLEUTH, language=None):
    return identify(gather(files), COURSE, assignment, language).selection


def paths(files):
    return {file.path for file in selected(files).files}


def escaped(texts):
    return sorted(text.encode("cp1252", "backslashreplace") for text in texts)


@pytest.mark.parametrize("language", BOTH)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_clean_files(tmp_path, shape, language):
    clean = reference("module02", language)
    upload = read_upload(write(tmp_path, SHAPES[shape](clean)), SUFFIXES)
    submission = identify(upload, COURSE, MODULE02, None)
    assert submission.language.name == language
    assert escaped(file.text for file in submission.selection.files) == escaped(map(bytes.decode, clean.values()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_mixture_earns_full_marks_in_an_ascii_locale(tmp_path, language):
    files = reference("module02", language)
    for shape in ("UTF-16", "all three", "clutter", "wrapper folders", "backslashes", "one inside another"):
        files = SHAPES[shape](files)
    write(tmp_path, {"mon travail é.zip": files["a.zip"]})
    ascii_only = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    done = evenhand("grade", "mon travail é.zip", cwd=tmp_path, env=ascii_only)

    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "evenhand-out/result.json").read_bytes())
    assert (result["assignment"], result["score"], result["problems"]) == ("module02", 50, [])
    assert set("♠♥♣♦") & set(result["output"]["text"])


@pytest.mark.java
def test_a_package_line_may_disagree_with_its_folder():
    files = {f"elsewhere/{path.removeprefix('m02/')}": data for path, data in reference("module02", "java").items()}
    submission = identify(gather(files), COURSE, MODULE02, None)
    assert lost(grade_submission(submission)) == {"jar.sources"}


@pytest.mark.parametrize("sample", ["java-one-file/Runner.java", "python-one-file/game.py"])
def test_a_single_file_is_read_like_its_folder(sample):
    path = ROOT / "tests/submissions/correct/sleuth" / sample
    alone, in_folder = (identify(read_upload(place, SUFFIXES), COURSE, None, None) for place in (path, path.parent))
    assert alone.assignment.name == "sleuth"
    assert len(alone.selection.found) == 4
    assert alone.selection == in_folder.selection


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "earns"), [("work.jar", BOTH), ("work.zip", ["python"]), ("work.tar", [])])
def test_the_jar_point(language, name, earns):
    files = reference("module02", language)
    archive = SHAPES["tar.gz"](files)["work.tar.gz"] if name == "work.tar" else zipped(files)
    submission = identify(gather(files | {name: archive}), COURSE, MODULE02, None)
    assert grade_submission(submission, only="jar.sources").score == (language in earns)


@pytest.mark.parametrize("language", BOTH)
def test_loose_sources_win_with_a_note_where_they_differ(language):
    files = reference("sleuth", language)
    assert selected(files | {"work.jar": zipped(files)}).notes == []
    chosen = selected(files | {"work.jar": zipped(wrong(files))})
    assert not any(file.archives for file in chosen.files)
    path = chosen.found["Player"][0].path
    note = f"Player is also in {path} (in work.jar), which differs. {path} was graded."
    assert note in [note.message for note in chosen.notes]


@pytest.mark.parametrize("language", BOTH)
@pytest.mark.parametrize(
    ("right", "other"), [("CardTest", "CardTest/old"), ("mine", "starter"), ("old", "old/backup"), ("src", "tests")]
)
def test_the_working_folder_wins(language, right, other):
    files = reference("sleuth", language)
    assert paths(under(right, files) | under(other, wrong(files))) == set(under(right, files))


def test_a_project_named_test_wins_over_an_earlier_assignment():
    files = under("Module02Test/src", reference("module02", "java"))
    earlier = {"Module01/src/m01/Card.java": b"package m01; public class Card { }"}
    assert {file.path for file in selected(files | earlier, MODULE02).files} == set(files)


def test_the_choice_of_a_helper_is_named_too():
    files = reference("module02", "java")
    chosen = selected(files | {"old/Suit.java": b"enum Suit { }"}, MODULE02)
    assert [note.message for note in chosen.notes] == [
        "Suit is also in old/Suit.java, which differs. m02/Suit.java was graded."
    ]


def test_two_languages():
    java, python = reference("sleuth", "java"), reference("sleuth", "python")
    assert paths(java | {"tidy.py": b"print(1)"}) == set(java)
    assert paths(python | {"Card.java": b"class Card { }"}) == set(python)
    assert {file.path for file in selected(java | python, language="python").files} == set(python)
    with pytest.raises(InputError, match=r"more than one language\. Choose with --language"):
        selected(java | python)


@pytest.mark.parametrize("language", BOTH)
def test_too_much_code_is_refused_only_if_it_is_needed(language, monkeypatch):
    monkeypatch.setattr(selection, "MOST_TOKENS_GRADED", 3000)
    files = reference("sleuth", language)
    player, scratch = ("Player.java", "Data.java") if language == "java" else ("player.py", "data.py")
    table = b"x = 1;\n" * 1000
    beside = selected(files | {scratch: table})
    assert (len(beside.files), [note.message for note in beside.notes]) == (
        len(files),
        [f"{scratch} is too long to be read."],
    )
    with pytest.raises(InputError, match=f"too large to grade: {player} is too long"):
        selected(files | {player: files[player] + table})
    monkeypatch.setattr(selection, "MOST_FILES_GRADED", 1)
    with pytest.raises(InputError, match="too large to grade: the classes need more than 1 files"):
        selected(files)


def test_nothing_to_grade_is_refused_with_what_was_found(tmp_path):
    write(tmp_path, {"work.jar": zipped(compiled(reference("sleuth", "java")) | {"report.pdf": b"%PDF"})})
    done = evenhand("grade", "work.jar", "-a", "sleuth", cwd=tmp_path)
    assert done.returncode == 2
    assert "Found: 4 compiled .class files and report.pdf. Hand in the .java or .py source files" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["work.jar"]


@pytest.mark.java
def test_code_for_a_newer_java_is_the_machines_fault(tmp_path):
    files = reference("sleuth", "java")
    files["Player.java"] = files["Player.java"].replace(b"int matches = 0;", b"int matches = 0; hand.getFirst();")
    done = evenhand("grade", write(tmp_path / "work", files), "-a", "sleuth", cwd=tmp_path)
    is_too_new = find_jdk().release < 21
    assert (done.returncode, "needs Java 21" in done.stderr) == ((3, True) if is_too_new else (0, False))
