"""Comparing a class, without grading it."""

import csv
import re

import pytest

from commands import ROOT, evenhand, write
from evenhand.classroom.similarity import compare_class, stored_overview
from evenhand.classroom.similarity import folder as pairs_folder
from evenhand.classroom.similarity.ungraded import compare_download
from evenhand.grading.scoring import blank_result
from evenhand.languages.similarity import read_lexemes
from evenhand.reports.summary import StudentId, summarise
from evenhand.result import Check, Source, Status
from evenhand.rubric.course import find_course

GOFISH = find_course(ROOT).assignment("gofish")


def files_of(folder):
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in (".java", ".py")]
    return {path.name: path.read_text("utf-8") for path in paths}


def honest(language="java"):
    folders = [ROOT / "reference/gofish" / language, ROOT / f"examples/submissions/gofish-{language}"]
    folders += sorted((ROOT / "tests/submissions/correct/gofish").glob(f"{language}-*"))
    return dict(zip(("ann", "bo", "cy", "di", "ed"), map(files_of, folders), strict=False))


def disguise(files):
    """One file, in another order, with other names and spacing."""
    text = re.sub(r"\b_?(index|size|current|rank|suit)\b", r"my_\1", "\n".join(reversed(files.values())))
    return {min(files): text.replace(" = ", "=").replace("\n", "\n\n")}


def hand_in(folder, students):
    return write(folder, {f"{who}/{name}": text for who, files in students.items() for name, text in files.items()})


def compare(tmp_path, students, assignment=GOFISH, **options):
    options = {"against": [], "starter": None, "every": False} | options
    return compare_download(hand_in(tmp_path / "class", students), assignment, tmp_path / "out", **options)


def listed(overview):
    return sorted(sorted(person.name for person in cluster.people) for cluster in overview.clusters)


def compare_graded(out, students, groups=None, wrong=()):
    results = {}
    for name, files in students.items():
        results[name] = result = blank_result(GOFISH, name)
        result.language, result.sources = "java", [Source(path=path, text=text) for path, text in files.items()]
        if name in wrong:
            place = {"file": min(files), "line": 3, "score": 0, "max_score": 1}
            result.criteria[0].checks = [
                Check(id="size", title="Size", status=Status.WRONG_ANSWER, actual="53", **place)
            ]
    summaries = [summarise(StudentId(name, name), result) for name, result in results.items()]
    return compare_class(out, GOFISH, summaries, results.__getitem__, groups or {})


@pytest.mark.parametrize(
    ("language", "plain", "disguised"),
    [
        ("java", "int f(int a) { if (a > 1) return a; }", "private int g(final int b){ // x\nif ((b>1)) {return b;} }"),
        ("java", "x = size + 1;", "import java.util.*;\ny = this.count /* more */ + 1"),
        ("python", "def f(a):\n  return g(a, 'x')", 'def h(b: int) -> str:\n  """Doc."""\n  return (k(b, "x",))'),
    ],
)
def test_a_disguise_leaves_the_tokens_alone(language, plain, disguised):
    assert read_lexemes([plain], language)[0].tokens == read_lexemes([disguised], language)[0].tokens


def test_literals_and_names_from_libraries_are_kept_with_their_lines():
    [file] = read_lexemes(['/* a\r\nb */ in.nextInt(\r"open'], "java")
    assert list(zip(file.tokens, file.lines, strict=True)) == [
        ("<name>", 2),
        (".", 2),
        ("nextInt", 2),
        ("(", 2),
        ('"open', 3),
    ]


@pytest.mark.parametrize("language", ["java", "python"])
def test_only_the_copy_is_listed_where_all_began_from_the_starter(tmp_path, language):
    students, starter = honest(language), files_of(GOFISH.template(language))
    first = min(starter)
    students |= {"copy": disguise(students["ann"]), "idle": starter, "idler": starter}
    students["bo"] = starter | {first: students["bo"][first]}
    assert listed(compare(tmp_path, students)) == [["ann", "copy"]]


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_small_honest_class_has_no_pair(tmp_path, size):
    assert compare(tmp_path, dict(list(honest().items())[:size])).headline == "No pair stands out from this class."


def test_two_students_alone_are_listed_even_if_their_code_is_broken(tmp_path):
    files = {name: text.replace(";", "", 3).rstrip("}\n") for name, text in honest()["ann"].items()}
    assert listed(compare(tmp_path, {"ann": files, "bo": files}, None)) == [["ann", "bo"]]


def test_padding_does_not_hide_a_copy(tmp_path):
    students = honest()
    padding = "".join(files_of(ROOT / "reference/module02/java").values())
    students["copy"] = {name: text + padding for name, text in disguise(students["ann"]).items()}
    assert listed(compare(tmp_path, students)) == [["ann", "copy"]]


def test_a_ring_of_most_of_the_class_is_one_cluster_if_the_starter_is_known(tmp_path):
    students = honest()
    ring = {f"ring{number}": disguise(students["ann"]) for number in range(9)}
    overview = compare(tmp_path, students | ring)
    assert listed(overview) == [["ann", *ring]]
    assert len(overview.pairs) == 9


def test_a_class_that_is_all_the_same_is_told_so(tmp_path):
    overview = compare(tmp_path, dict.fromkeys("abcdefghijklmnopqrst", honest()["bo"]), None)
    assert overview.headline == "No pair stands out, because most of this class is nearly the same."


def test_a_named_starter_is_ignored_without_a_rubric(tmp_path):
    students = honest() | dict.fromkeys(("idle", "idler"), files_of(GOFISH.template("java")))
    assert listed(compare(tmp_path, students, None)) == [["idle", "idler"]]
    assert listed(compare(tmp_path, {}, None, starter=GOFISH.template("java"))) == []
    assert list((tmp_path / "out/pairs").glob("*.html")) == []


def test_against_takes_a_class_or_one_solution(tmp_path):
    students = honest()
    earlier = hand_in(tmp_path / "earlier", {"xi": students["bo"], "yu": students["ed"], "zo": students.pop("ed")})
    solution = write(tmp_path / "solution", disguise(students["ann"]))
    overview = compare(tmp_path, students, None, against=[earlier, solution])
    assert listed(overview) == [["ann", "solution"], ["bo", "earlier/xi"]]


def test_a_late_student_is_the_only_one_read_again(tmp_path, monkeypatch):
    students, taken = honest(), []
    compare(tmp_path, students)
    take = pairs_folder.take_fingerprint
    monkeypatch.setattr(pairs_folder, "take_fingerprint", lambda one: taken.append(one.work.files) or take(one))
    late = disguise(students["ann"])
    assert listed(compare(tmp_path, {"late": late})) == [["ann", "late"]]
    assert taken == [late]


def test_the_command_tables_every_pair(tmp_path):
    students = {"ann": honest()["ann"], "=bo": honest()["ann"], "py": honest("python")["ann"], "no": {"a.pdf": "x"}}
    run = evenhand("similar", hand_in(tmp_path / "class", students), "--all", "--out", "out", cwd=tmp_path)
    assert (run.returncode, run.stdout.splitlines()[0]) == (0, "1 pair stands out from this class.")
    rows = list(csv.DictReader((tmp_path / "out/similarity.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["score"]) for row in rows] == [1, 0, 0, 0, 0, 0]
    assert (rows[0]["a"], rows[0]["b"]) == ("'=bo", "ann")


def test_members_of_a_group_are_not_paired(tmp_path):
    students = honest()
    students |= {"partner": students["ann"], "copy": students["bo"]}
    assert listed(compare_graded(tmp_path, students, {"ann": "1", "partner": "1"})) == [["bo", "copy"]]
    assert stored_overview(tmp_path).pairs_of("bo")[0].other("bo").key == "copy"


def test_a_failure_is_told_and_harms_nothing(tmp_path):
    write(tmp_path, {"similarity.csv": "mine"})
    assert "was not written by Evenhand" in compare_graded(tmp_path, honest()).headline
    assert (tmp_path / "similarity.csv").read_text() == "mine"


def test_a_pair_shows_its_clues_and_links_its_passages(tmp_path, open_page):
    students = honest()
    for files in students.values():
        files[min(files)] += "\n// we all shuffle here\n"
    students["ann"]["Deck.java"] += "// <script>alert(1)</script> shufle it well\n"
    students["copy"] = disguise(students["ann"])
    [pair] = compare_graded(tmp_path, students, wrong=("ann", "copy")).pairs
    page = open_page(tmp_path / pair.page)
    clues = page.inner_text(".clues")
    assert "Size: 53" in clues
    assert "shufle elsewhere “shuffle”" in clues
    assert "we all shuffle" not in clues
    assert "plagiar" not in page.content().lower()
    page.locator(".passages a").last.click()
    for pane in page.locator(".pane").all():
        assert 0 <= pane.locator(".passage.chosen").first.bounding_box()["y"] - pane.bounding_box()["y"] < 800
    assert page.locator(".pane").first.evaluate("pane => pane.scrollTop") > 0
