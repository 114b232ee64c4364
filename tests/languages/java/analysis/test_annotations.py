"""Annotations whose libraries are not here."""

import pytest

from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import build, member_of

pytestmark = pytest.mark.java

ANNOTATED = """\
import java.util.List;
import org.jetbrains.annotations.*;
import javax.annotation.Nonnull;
import static org.jetbrains.annotations.Nls.Capitalization.Title;
import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
@ApiStatus.Internal @SuppressFBWarnings(value = {"A", "B"},
    justification = "(")
public class Card {
    @androidx.annotation.Nullable private static @Nls(capitalization = Title) String name = "a";
    @Contract(pure = true)
    static @NotNull String join(final@Nonnull List<@NotNull String> all, String @NotNull ... more) {
        @jakarta.annotation.Nonnull String first = (@NotNull String) all.get(0);
        return name + first + more[0];
    }
    @Override public String toString() { return name; }
    static int fails() { return 1 / 0; }
}
"""


def test_informing_annotations_are_free(load):
    program = build(ANNOTATED)
    assert program.problems == program.caveats == []
    assert [str(parameter.type) for parameter in member_of(program, "Card.join").parameters] == [
        "List<String>",
        "String[]",
    ]
    agent = load(program)
    assert agent.call("Card", "join", {"list": ["b"]}, {"list": ["c"]}) == "abc"
    assert agent.call("Card", "fails")["trace"][0]["line"] == 16


def test_annotations_add_nothing_to_another_mistake():
    program = build(ANNOTATED.replace("more[0];", "more[0]"))
    assert [problem.line for problem in program.problems] == [13]
    assert len(LANGUAGE.repair(program, (), {}).edits) == 1


@pytest.mark.parametrize("annotation", ["@Overide", "@override", "@lombok.Getter"])
def test_other_annotations_are_not_free(annotation):
    assert [problem.line for problem in build(ANNOTATED.replace("@Override", annotation)).problems] == [15]
