"""Results for the reports to draw."""

from evenhand.result import (
    Check,
    Criterion,
    DiagramClass,
    DiagramMember,
    Finding,
    Output,
    Problem,
    Result,
    Section,
    Source,
    Status,
    Todo,
    add_up,
)

CARD, UNO = "m02/Card.java", "m02/UnoCard.java"
CARD_TEXT = """package m02;

/**
 * A card with a value.
 */
public abstract class Card implements Comparable<Card> {
    private int value;

    public Card(int value) {
        this.value = value;
    }

    @Override
    public boolean equals(Object other) {
        return toString().equals(other.toString());
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + ": " + value;
    }
}
"""
UNO_TEXT = """package m02;

public class UnoCard extends Card {
    private String color;

    public String getColour() {
        return color;
    }

    @Override
    public String toString() {
        return super.toString() + "  " + color;
    }
}
"""
HOSTILE = (
    "</pre></code></title><script>alert(1)</script><img src=x onerror=alert(2)>\"'&amp; {{ 7*7 }} "
    "[bold]x[/nope] :smile: "
    "\x00\ud800\x1b[2J\x1b]0;t\x07\x9b\u202e\r♠漢" + "W" * 1500
)


def check(title, status=Status.PASSED, points=1, **fields):
    score = {Status.PASSED: points, Status.GRADER_FAULT: None}.get(status, 0)
    return Check(**{"id": title, "title": title, "status": status, "score": score, "max_score": points, **fields})


def _totals(parts):
    return {"score": add_up(each.score for each in parts), "max_score": add_up(each.max_score for each in parts)}


def criterion(title, *checks, **fields):
    return Criterion(**{"id": title, "title": title, "checks": list(checks), **_totals(checks), **fields})


def section(title, *criteria):
    return Section(id=title, title=title, criteria=list(criteria), **_totals(criteria))


def result(*sections, **fields):
    about = {"assignment": "module02", "title": "Module 2: card games", "language": "java", "submission": "ada"}
    return Result(**{**about, "sections": list(sections), **_totals(sections), **fields})


def only(*checks, **fields):
    """A result with these checks, each in a criterion of its own."""
    return result(section("Card", *(criterion(f"Criterion {n}", each) for n, each in enumerate(checks))), **fields)


def member(signature, state="found", kind="method", **fields):
    return DiagramMember(signature=signature, kind=kind, state=state, **fields)


def declared(name, *members, **fields):
    return DiagramClass(**{"name": name, "kind": "class", "state": "found", "members": list(members), **fields})


def classes():
    return [
        declared(
            "Card",
            member("- value: int", kind="field", file=CARD, line=7),
            member("+ Card(int value)", file=CARD, line=9),
            member("+ compareTo(Card other): int"),
            member("+ toString(): String"),
            implements=["Comparable<Card>"],
            file=CARD,
            line=6,
        ),
        declared(
            "UnoCard",
            member("- color: String", kind="field"),
            member("+ getColor(): String", "different", detail="named getColour", file=UNO, line=6),
            member("+ toString(): String"),
            extends="Card",
        ),
        declared(
            "PokerCard", member("- suit: char", kind="field"), member("+ getSuit(): char", "missing"), extends="Card"
        ),
        declared("Module02", member("+ main(String[] args)"), kind="program"),
    ]


def partly_right():
    deck = [f"UnoCard: {n} Red" for n in range(1, 21)]
    spacing = check(
        "An Uno card prints as its value and colour.",
        Status.WRONG_ANSWER,
        3,
        message="toString() gave different text.",
        expected='"UnoCard: 1 Red"',
        actual='"UnoCard: 1  Red"',
        reproduction='UnoCard card = new UnoCard(1, "Red");\ncard.toString();    // expected "UnoCard: 1 Red"',
        hint="Count the spaces that `toString` adds.",
        file=UNO,
        line=12,
        cause="spacing",
    )
    again = spacing.model_copy(update={"title": "Playing a card names it.", "max_score": 1})
    throws = check(
        "No card equals null.",
        Status.EXCEPTION,
        message="equals(null) threw NullPointerException.",
        expected="false",
        actual="NullPointerException",
        printed="comparing\n",
        trace=[Finding(message="Card.equals", file=CARD, line=15)],
    )
    order = check(
        "The cards are played in sorted order.",
        Status.WRONG_ANSWER,
        2,
        message="The order of play differs from the sorted list.",
        expected_items=deck,
        actual_items=[*deck[:8], *deck[9:11], "UnoCard: 12 red", *deck[12:]],
    )
    comments = check(
        "Public members have doc comments.",
        Status.UNMET,
        3,
        score=2.25,
        message="2 of 8 have none.",
        findings=[
            Finding(message="The constructor has no doc comment.", file=CARD, line=9),
            Finding(message="UnoCard has no doc comment.", file=UNO, line=3),
        ],
    )
    suit = check("The suit comes back from its getter.", Status.MISSING, 1.5, message="PokerCard has no getSuit().")
    return result(
        section("Set-up", criterion("Package and classes", check("The classes are in package `m02`.", points=2))),
        section("Style", criterion("Doc comments", comments), criterion("Conventions", check("Names.", points=2))),
        section(
            "Card",
            criterion("Value", check("The constructor stores the value.", points=10)),
            criterion("Equality", check("An identical card is equal."), throws),
        ),
        section(
            "UnoCard",
            criterion("Text", spacing),
            criterion("Play", check("A card of the same colour is played.", points=7), again),
        ),
        section("PokerCard", criterion("Constructor", check("The value is kept.", points=9.5), suit)),
        section("The main program", criterion("Deck", check("Twenty cards.", points=6)), criterion("Sorting", order)),
        section("JAR", criterion("Sources", check("The JAR holds the sources."))),
        notes=[Finding(message="getColour was graded as getColor.", file=UNO, line=6)],
        classes=classes(),
        output=Output(program="Module02", text="[PokerCard: 4♠, UnoCard: 1  Red]\nDrawing 1\nIT'S A TIE!!\n"),
        sources=[
            Source(path=CARD, text=CARD_TEXT),
            Source(path=UNO, text=UNO_TEXT),
            Source(path="m02/Module02.java", text="class Module02 {\n}\n", archive="cards.jar"),
        ],
        protections={"files": True},
    )


def not_compiling():
    first = Problem(message="';' expected", explanation="A statement ends with a semicolon.", file=UNO, line=7)
    second = Problem(message="cannot find symbol\n  symbol: variable valeu", file=CARD, line=10)
    return only(
        check("Costly", Status.WRONG_ANSWER, 10, expected="51", actual="52"),
        check("The colour comes back.", Status.COMPILE_ERROR, 2, message="It does not compile.", cause=first.cause),
        check("The colour is printed.", Status.BLOCKED, 1.5, message="It needs getColour.", cause=first.cause),
        problems=[first, second],
        sources=[
            Source(path=CARD, text=CARD_TEXT),
            Source(path=UNO, text=UNO_TEXT.replace("return color;", "return color")),
        ],
    )


def mended(penalty=None):
    """One semicolon is missing. With a penalty, the sections are those of the mended code."""
    broken = not_compiling()
    fields = {
        "problems": broken.problems[:1],
        "sources": broken.sources,
        "repaired_score": 10,
        "repairs": [Finding(message="Add a `;` at the end of this line.", file=UNO, line=7)],
        "caveats": [Finding(message="No window can open while grading.", file=CARD, line=10)],
    }
    fine = check("Fine"), check("Also fine")
    if penalty is None:
        waiting = check("The colour comes back.", Status.COMPILE_ERROR, 8, cause=broken.problems[0].cause)
        return only(*fine, waiting, **fields)
    checks = *fine, check("The colour comes back.", points=8)
    return only(*checks, score=10 - penalty, repair_penalty=penalty, **fields)


def incomplete():
    """Points that are pending, not checked and hidden. Nothing that says SECRET may be shown."""
    secret = dict.fromkeys(("message", "expected", "actual", "reproduction", "hint", "printed"), "SECRET")
    return result(
        section(
            "Card",
            criterion("Design", manual=True, score=None, max_score=5),
            criterion("Edges", check("Seen"), max_score=4, unchecked=3),
            criterion(
                "Ties", check("Ties are noticed.", Status.EXCEPTION, 2, hidden=True, file=CARD, line=9, **secret)
            ),
        ),
        sources=[Source(path=CARD, text=CARD_TEXT)],
        protections={"files": True, "network": False},
    )


def grader_error():
    return only(check("Fine"), check("Broken", Status.GRADER_FAULT, message="KeyError in the suite"), score=None)


def hostile(text=HOSTILE):
    """`text` in every field that a submission can reach."""
    where = {"file": text, "line": 1}
    found = [Finding(message=text, **where)]
    told = dict.fromkeys(("message", "expected", "reproduction", "printed", "hint"), text)
    return result(
        section(
            text,
            criterion(
                text, check(text, Status.EXCEPTION, actual=f"{text}!", trace=found, findings=found, **told, **where)
            ),
            criterion("Items", check(text, Status.WRONG_ANSWER, expected_items=[text], actual_items=["", f"a{text}"])),
        ),
        title=text,
        submission=text,
        problems=[Problem(message=text, explanation=text, **where)],
        notes=found,
        caveats=found,
        repaired_score=1,
        repairs=found,
        todo=[Todo(message=text, group=text, label=text, **where)],
        classes=[
            declared(text, member(text, "different", detail=text, **where), implements=[f"I{text}", f"J{text}"]),
            declared("Heir", extends=text, state="different", detail=text),
        ],
        output=Output(program=text, text=text, ending=text),
        sources=[Source(path=text, text=f'{text}\nString s = "{text}";\n/* {text}', archive=text)],
        protections={text: False},
    )
