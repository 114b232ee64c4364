"""The classes and members that a file declares."""

import pytest

from evenhand.rubric.signature import parse_type
from languages.python.programs import build, class_named, members_of

CARD = '''
    """Cards."""
    MAX = 0x34

    class Card:
        ACE = 1
        count = 0
        _value: int

        def __init__(self, v: int, c: "str | None" = None):
            self._value, self.__colour = v, c
            self.suit = "\\u2660"
            self.size = 0

        @property
        def value(self): return self._value

        @property
        def size(self): return 0

        @size.setter
        def size(self, size): self._size = size

        def matches(self, n, cards: list[Card]): return self.value == n and self._check()
        def _check(self): return Card.ACE
        def __eq__(self, other): return str(self) == str(other)
        def __str__(self): return "card"
        def __len__(self): return 1
        __repr__ = __str__

        @staticmethod
        def main(arguments): pass

    def deal(deck, *more): pass
'''


def test_members():
    members = members_of(CARD)
    assert {name: (member.plain_name, member.kind, member.visibility) for name, member in members.items()} == {
        "ACE": ("ACE", "constant", "public"),
        "count": ("count", "field", "public"),
        "_value": ("value", "field", "private"),
        "__colour": ("colour", "field", "private"),
        "suit": ("suit", "field", "public"),
        "_size": ("size", "field", "private"),
        "__init__": ("new", "constructor", "public"),
        "value": ("value", "property", "public"),
        "size": ("size", "property", "public"),
        "matches": ("matches", "method", "public"),
        "_check": ("check", "method", "private"),
        "__eq__": ("equals", "method", "public"),
        "__str__": ("toString", "method", "public"),
        "__repr__": ("repr", "method", "public"),
        "__len__": ("size", "method", "public"),
        "main": ("main", "method", "public"),
    }
    assert {name for name, member in members.items() if member.static} == {"ACE", "count", "main"}
    assert {name for name, member in members.items() if member.final} == {"ACE", "value"}
    assert {name for name, member in members.items() if member.customary} == {
        "__eq__",
        "__str__",
        "__repr__",
        "__len__",
        "main",
    }


def test_parameters_and_bodies():
    members = members_of(CARD)
    assert [
        (parameter.name, parameter.type, parameter.optional, parameter.roles)
        for parameter in members["__init__"].parameters
    ] == [
        ("v", parse_type("int"), False, ("value",)),
        ("c", parse_type("String?"), True, ("colour",)),
    ]
    assert [(parameter.type, parameter.roles) for parameter in members["matches"].parameters] == [
        (None, ("value",)),
        (parse_type("List<Card>"), ()),
    ]
    assert members["__init__"].assigns == {"value", "colour", "suit", "size"}
    assert {"value", "check"} <= members["matches"].calls
    assert "toString" in members["__eq__"].calls
    assert members["value"].calls == set()
    assert members["_check"].mentions == {"Card", "ACE", "Card.ACE"}


def test_a_module_is_a_class_of_static_members():
    program = build({"m02/card.py": CARD})
    module = class_named(program, "card")
    assert (module.kind, module.package, module.runnable) == ("module", "m02", False)
    assert [(member.name, member.kind, member.static) for member in module.members] == [
        ("MAX", "constant", True),
        ("deal", "method", True),
    ]
    assert program.literals == {52, 1, 0, "♠", "card", "str | None"}


def test_inheritance():
    program = build(
        {
            "card.py": CARD,
            "uno.py": """
                from card import Card as Base
                class Sorting:
                    def compare_to(self, other): pass
                class Uno(Sorting, Base):
                    def __init__(self, a, b):
                        Base.__init__(self, b, a)
                        self._value = b
                    def __repr__(self): return super().__str__()
                class Poker(Base): pass
                class Lazy(Base):
                    def __init__(self): super().__init__()
            """,
        },
        ["Card"],
    )
    uno = class_named(program, "Uno")
    constructor, text, mixed_in = uno.members
    assert (uno.extends.name, mixed_in.name, mixed_in.implicit) == ("Card", "compare_to", True)
    assert (constructor.super_calls, text.plain_name, text.super_calls) == ({"new"}, "toString", {"toString"})
    assert ["colour" in parameter.roles for parameter in constructor.parameters] == [True, False]
    [inherited] = class_named(program, "Poker").members
    assert (inherited.implicit, [parameter.name for parameter in inherited.parameters]) == (True, ["v", "c"])
    assert class_named(program, "Lazy").members[0].super_calls == set()


@pytest.mark.parametrize("base", ["list", "list[Card]", "typing.List['Card']", "collections.UserList"])
def test_a_list_is_an_array_list(base):
    assert class_named(build(f"class Hand({base}): pass"), "Hand").extends.name == "ArrayList"


@pytest.mark.parametrize(
    "code",
    [
        "class Suit(enum.Enum):\n    RED = auto()\n    BLUE = 2\n    _order_ = 'RED BLUE'",
        "class Suit(str, Enum):\n    RED, BLUE = 'r', 'b'",
        "class Named(Enum): pass\nclass Suit(Named):\n    RED = 1\n    BLUE = 2",
        "Suit = Enum('Suit', 'RED, BLUE')",
        "Suit = Enum('Suit', 'RED BLUE'.split())",
        "Suit = IntEnum('Other', [('RED', 1), ('BLUE', 2)])",
        "Suit = Enum('Suit', names={'RED': 1, 'BLUE': 2})",
        "NAMES = ['RED', 'BLUE']\nSuit = Enum('Suit', NAMES)",
    ],
)
def test_enums(code):
    suit = class_named(build(code), "Suit")
    assert (suit.kind, [(member.name, member.kind) for member in suit.members]) == (
        "enum",
        [("RED", "value"), ("BLUE", "value")],
    )


@pytest.mark.parametrize(
    ("code", "final"),
    [
        (
            "@dataclass\nclass Card:\n    ACE: ClassVar = 1\n    rank: int\n    suit: int\n    x: X = field(init=0)",
            False,
        ),
        ("@dataclasses.dataclass(frozen=True)\nclass Card:\n    rank: int\n    suit: int = field(repr=False)", True),
        ("@dataclass\nclass Card:\n    rank: int\n    suit: int\n    _: KW_ONLY\n    note: str = ''", False),
        ("class Card(NamedTuple):\n    rank: int\n    suit: int", True),
        ("class Card(namedtuple('Card', 'rank suit')): pass", True),
        ("Card = namedtuple('Card', ['rank', 'suit'])", True),
    ],
)
def test_records(code, final):
    members = members_of(code)
    assert [(parameter.name, parameter.optional) for parameter in members["__init__"].parameters] == [
        ("rank", False),
        ("suit", False),
    ]
    assert (members["suit"].kind, members["suit"].static, members["suit"].final) == ("field", False, final)
    assert {member.plain_name for member in members.values() if member.implicit} == {"new", "equals", "toString"}


def test_a_text_method_that_python_will_not_call_is_not_customary():
    member = members_of("class Card:\n    def to_string(self): return ''")["to_string"]
    assert (member.plain_name, member.customary) == ("toString", False)


@pytest.mark.parametrize("name", ["_init_", "__innit__"])
def test_a_misspelt_constructor_gets_a_note(name):
    [note] = build(f"class Card:\n    def {name}(self, value): pass\n    def __int__(self): return 1").notes
    assert (note.line, "__init__" in note.message) == (2, True)


def test_a_script_calls_nothing_through_a_function_that_it_never_uses():
    script = "def unused(game):\n    game.report()\n\ndef play(game):\n    game.deal()\n\nplay(input())\n"
    calls = build({"main.py": script}).classes[0].calls
    assert "deal" in calls
    assert "report" not in calls


def test_a_function_from_another_file_is_a_member():
    sources = {"tools.py": "from helper import double as twice", "helper.py": "def double(n): return 2 * n"}
    twice = members_of(sources, "tools")["twice"]
    assert (twice.kind, twice.static, twice.file, len(twice.parameters)) == ("method", True, "helper.py", 1)


def test_members_made_by_assignment_or_by_a_decorator():
    members = members_of("""
        @total_ordering
        class Card:
            def __lt__(self, other): pass
            worth = lambda self, bonus=0: self.rank + bonus
            parse = staticmethod(lambda text: text)
    """)
    assert [(parameter.name, parameter.optional) for parameter in members["worth"].parameters] == [("bonus", True)]
    assert (members["parse"].static, len(members["parse"].parameters)) == (True, 1)
    assert (members["__ge__"].implicit, members["__lt__"].implicit) == (True, False)


def test_slots_are_fields():
    members = members_of("class Card:\n    __slots__ = ('_rank', 'suit')")
    assert [(members[name].kind, members[name].visibility) for name in ("_rank", "suit")] == [
        ("field", "private"),
        ("field", "public"),
    ]
