"""Mutants in the bundled course, and the file of marks."""

import pytest

from commands import LANGUAGES, ROOT
from evenhand.authoring.mutation import harmless
from evenhand.authoring.mutation.plan import IN_STYLE, plan
from evenhand.authoring.mutation.run import Fate, Verdict, grade_mutants
from evenhand.errors import RubricError
from evenhand.languages.mutation import Kind
from evenhand.rubric.course import Course

COURSE = Course(ROOT)


def verdicts(assignment, language, *texts):
    """Of the first fault that has each text in its name."""
    mutants = plan(COURSE.assignment(assignment), language)
    chosen = [next(each for each in mutants if text in each.name) for text in texts]
    found = dict(grade_mutants(chosen, COURSE.assignment(assignment), 1))
    return [found[each.name] for each in chosen]


@pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda each: each.name)
def test_every_bundled_mark_names_a_fault_and_every_fault_changes_something(assignment):
    mutants = [each for language in assignment.rubric.languages for each in plan(assignment, language)]
    names = {each.name for each in mutants}
    assert len(names) == len(mutants) > 100
    assert set(harmless.read_marks(harmless.path_of(assignment))) <= names
    assert [each.name for each in mutants if each.upload == each.reference] == []


@pytest.mark.parametrize("language", ["java", "python"])
def test_faults_of_style_and_packaging_are_planted_only_where_the_rubric_asks(language):
    asked = {*IN_STYLE, Kind.PACKAGE, Kind.ARCHIVE}
    assert asked <= {each.mutant.kind for each in plan(COURSE.assignment("module02"), language)}
    assert not asked & {each.mutant.kind for each in plan(COURSE.assignment("sleuth"), language)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_change_of_package_or_of_a_field_breaks_nothing_else(language):
    assert verdicts("module02", language, "changed package", "value: opened field") == [
        Verdict(Fate.CAUGHT, ("setup.package",)),
        Verdict(Fate.CAUGHT, ("card.interface",)),
    ]


@pytest.mark.java
def test_a_removed_member_is_caught_only_by_checks_that_miss_it():
    [verdict] = verdicts("sleuth", "java", "Card.getShape: removed member")
    assert verdict == Verdict(Fate.CAUGHT, ("card.interface", "card.getters"))


@pytest.mark.java
def test_a_fault_that_does_not_compile_is_not_caught():
    assert verdicts("module02", "java", "`super(value);`") == [Verdict(Fate.UNBUILT)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_are_read_as_editors_save_them(tmp_path, encoding):
    text = 'schema = 1\r\n[[harmless]]\r\nreason = "Free."\r\nfaults = ["java  Suit: ♠ "]\r\n'
    (tmp_path / "harmless.toml").write_bytes(text.encode(encoding))
    assert harmless.read_marks(tmp_path / "harmless.toml") == ["java Suit: ♠"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("schema = ", "not valid TOML"),
        ("schema = 2", "Upgrade Evenhand"),
        ('[[harmless]]\nreason = "Free."\nfaults = ["a"]', "must begin with the line `schema = 1`"),
        ('schema = 1\n[harmless]\nreason = "Free."\nfaults = ["a"]', r"the line `\[\[harmless]]`"),
        ('schema = 1\n[[harmless]]\nreason = " "\nfaults = ["a"]', "mark 1 needs a reason"),
        ('schema = 1\n[[harmless]]\nreason = "Free."\nfaults = "a"', "just these two keys"),
    ],
)
def test_a_mistake_in_the_marks_is_named(tmp_path, text, told):
    (tmp_path / "harmless.toml").write_text(text)
    with pytest.raises(RubricError, match=told):
        harmless.read_marks(tmp_path / "harmless.toml")
