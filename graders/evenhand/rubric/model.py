"""`rubric.toml` as data."""

from collections import Counter
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, field_validator, model_validator

from evenhand.rubric.interface import DeclaredClass, DeclaredFunction, DeclaredMember
from evenhand.rubric.signature import parse_class_name
from evenhand.rubric.table import ExactPoints, Table


def _dotted_name(name: str) -> str:
    if not all(part.isidentifier() for part in name.removesuffix(".*").split(".")):
        raise ValueError(f"'{name}' is not a name as code writes it, such as sorted or java.util.LinkedList")
    return name


Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
DottedName = Annotated[str, AfterValidator(_dotted_name)]
Rule = Literal["naming", "indentation", "imports"]


class Limits(Table):
    """What one call of the student's code may use."""

    cpu_seconds: PositiveFloat = 2
    wall_seconds: PositiveFloat = 4
    memory_mb: int = Field(default=256, ge=64)
    threads: PositiveInt = 64
    output_mb: PositiveFloat = 8
    reply_mb: PositiveFloat = 4


class StyleRules(Table):
    """What the stock check `conventions` asks for."""

    rules: tuple[Rule, ...] = Field(default=("naming", "indentation", "imports"), min_length=1)
    tolerance: int = Field(default=0, ge=0)  # breaches of each rule that cost nothing
    allowed_names: tuple[str, ...] = ()


class Stock(Table):
    """A check that the rubric only names."""

    check: Literal[
        "classes",
        "package",
        "interface",
        "values",
        "inherits",
        "public",
        "private_state",
        "calls_super",
        "doc_comments",
        "conventions",
        "archive",
        "forbidden",
        "junit",
        "pytest",
    ]
    of: str | None = None  # a class, `Class.member` or a function; for junit a test class, for pytest a test file
    title: str | None = None
    members: tuple[str, ...] = ()  # for interface: judge these alone
    names: tuple[DottedName, ...] = ()  # for forbidden
    level: Literal["private", "not_public", "unchangeable"] = "private"  # for private_state
    points: ExactPoints | None = None

    @property
    def name(self) -> str:
        return f"{self.check}.{self.of}" if self.of else self.check

    @property
    def runs_tests(self) -> bool:
        """Whether it runs a test file of the instructor's."""
        return self.check in ("junit", "pytest")


class RubricCriterion(Table):
    """One line of the rubric. Its checks share its points."""

    id: Id
    title: str
    points: ExactPoints
    hint: str | None = None
    manual: bool = False
    hidden: bool = False  # all of its checks are in hidden/
    stock: tuple[Stock, ...] = ()
    checks: dict[str, ExactPoints] = Field(default_factory=dict)
    hidden_checks: dict[str, ExactPoints] = Field(default_factory=dict)

    @property
    def shares(self) -> dict[str, Fraction]:
        """The points of each named check. Empty where one test function has them all."""
        stock = {stock.name: self.points if stock.points is None else stock.points for stock in self.stock}
        return stock | self.checks | self.hidden_checks

    @model_validator(mode="after")
    def _shares_add_up(self) -> "RubricCriterion":
        if self.manual and (self.shares or self.hidden):
            raise ValueError("a manual criterion has no checks")
        if len(self.shares) != len(self.stock) + len(self.checks) + len(self.hidden_checks):
            raise ValueError("a check is listed twice")
        if self.shares and (total := sum(self.shares.values())) != self.points:
            raise ValueError(f"its checks add up to {float(total):g} points, not {float(self.points):g}")
        return self


class RubricSection(Table):
    """A group of criteria."""

    id: Id
    title: str
    points: ExactPoints
    criteria: tuple[RubricCriterion, ...] = Field(alias="criterion", min_length=1)

    @model_validator(mode="after")
    def _criteria_add_up(self) -> "RubricSection":
        if (total := sum(criterion.points for criterion in self.criteria)) != self.points:
            raise ValueError(f"its criteria add up to {float(total):g} points, not {float(self.points):g}")
        return self


class Rubric(Table):
    """An assignment's points, limits and declared interface."""

    schema_version: Literal[1] = Field(alias="schema")
    title: str
    points: ExactPoints
    languages: tuple[Literal["java", "python"], ...] = Field(("java", "python"), min_length=1)
    package: str | None = None
    archive: Id | None = None  # the name of the archive to hand in, without a suffix
    reveal: Literal["title", "message", "everything"] = "title"  # of a hidden check
    repair_penalty: ExactPoints | None = None  # with it, code that a few small edits mend is graded as mended
    limits: Limits = Field(default_factory=Limits)
    style: StyleRules = Field(default_factory=StyleRules)
    # A type that may be an enum, a string or a character: each option, and its spellings with the usual one first.
    choices: dict[str, dict[str, Annotated[tuple[str, ...], Field(min_length=1)]]] = Field(default_factory=dict)
    classes: dict[str, DeclaredClass] = Field(default_factory=dict)
    functions: tuple[DeclaredFunction, ...] = ()  # they belong to no declared class, and may be in any file
    libraries: tuple[DottedName, ...] = ()  # installed Python packages that a submission may import
    sections: tuple[RubricSection, ...] = Field(alias="section", min_length=1)

    @property
    def criteria(self) -> dict[str, RubricCriterion]:
        return {criterion.id: criterion for section in self.sections for criterion in section.criteria}

    @property
    def automatic_points(self) -> Fraction:
        """The points that checks give, rather than a person."""
        return self.points - sum(criterion.points for criterion in self.criteria.values() if criterion.manual)

    @property
    def has_hidden_checks(self) -> bool:
        return any(criterion.hidden or criterion.hidden_checks for criterion in self.criteria.values())

    @property
    def stock_checks(self) -> dict[str, Stock]:
        """Every stock check, by the id that it has in a result."""
        return {f"{name}.{stock.name}": stock for name, criterion in self.criteria.items() for stock in criterion.stock}

    @property
    def parts(self) -> dict[str, DeclaredClass]:
        """All that a student is asked to write, by name: the classes, then each function with its overloads."""
        overloads: dict[str, list[DeclaredMember]] = {}
        for function in self.functions:
            overloads.setdefault(function.name, []).append(function)
        return self.classes | {name: DeclaredClass.of_function(members) for name, members in overloads.items()}

    @property
    def type_variables(self) -> frozenset[str]:
        """The names of the type parameters of its classes and members."""
        members = [member for declared in self.parts.values() for member in declared.members]
        of_members = (kind.name for member in members for kind in member.signature.type_parameters)
        return frozenset(of_members).union(*(declared.type_parameters for declared in self.classes.values()))

    def members_of(self, name: str) -> list[DeclaredMember]:
        """A class's declared members, followed by those that it inherits."""
        declared = self.parts[name]
        members = list(declared.members)
        for parent in (declared.extends, *declared.implements):
            if parent and parent.name in self.classes:
                own = {(member.name, len(member.parameters)) for member in members}
                members += [
                    member
                    for member in self.members_of(parent.name)
                    if member.kind != "constructor" and (member.name, len(member.parameters)) not in own
                ]
        return members

    @field_validator("classes", mode="before")
    @classmethod
    def _read_type_parameters(cls, tables: Any) -> Any:
        if not isinstance(tables, dict):
            return tables
        plain = {}
        for header, table in tables.items():
            name, parameters = parse_class_name(header) if "<" in header else (header, ())
            is_generic = parameters and isinstance(table, dict)
            plain[name] = table | {"type_parameters": [kind.name for kind in parameters]} if is_generic else table
        return plain

    @model_validator(mode="after")
    def _holds_together(self) -> "Rubric":
        if (total := sum(section.points for section in self.sections)) != self.points:
            raise ValueError(f"points: the sections add up to {float(total):g}, not {float(self.points):g}")
        criteria = [criterion for section in self.sections for criterion in section.criteria]
        for kind, tables in ("section", self.sections), ("criterion", criteria):
            if repeated := [name for name, count in Counter(table.id for table in tables).items() if count > 1]:
                raise ValueError(f"{kind} '{repeated[0]}': the id is used twice")
        if not (self.classes or self.functions or any(stock.runs_tests for stock in self.stock_checks.values())):
            raise ValueError("classes: declare a class, or `functions`, or add a junit or pytest check")
        for function in self.functions:
            if function.name in self.classes or function.name in self.choices:
                raise ValueError(f"functions: {function.name} is also the name of a class or a choice")
        for name in self.classes:
            self._check_class(name)
        for criterion in criteria:
            for stock in criterion.stock:
                if mistake := self._mistake_in(stock):
                    raise ValueError(f"criterion '{criterion.id}', stock check '{stock.check}': {mistake}")
        return self

    def _check_class(self, name: str) -> None:
        try:
            members = self.members_of(name)
        except RecursionError:
            raise ValueError(f"classes.{name}: it inherits from itself") from None
        for member in members:
            if member.kind == "constructor" and member.name != name:
                raise ValueError(f"classes.{name}.members: '{member.name}' needs a result type, such as void")

    def _mistake_in(self, stock: Stock) -> str | None:
        """What is wrong with the keys of a stock check, if anything."""
        if bool(stock.names) != (stock.check == "forbidden"):
            return "it takes no `names`" if stock.names else "it needs `names`, a list of what may not be used"
        if stock.runs_tests:
            language, wanted = ("java", "a test class") if stock.check == "junit" else ("python", "a test file")
            if language not in self.languages:
                return f"`languages` does not include {language}"
            return None if stock.of else f"`of` must name {wanted}"
        if stock.check == "interface" and self.functions and stock.of not in self.classes:
            known = {function.name for function in self.functions}
            unknown = {*stock.members, *filter(None, [stock.of])} - known
            return f"there is no declared class or function {min(unknown)}" if unknown else None
        if stock.check in ("package", "archive"):
            return None if getattr(self, stock.check) else f"it needs `{stock.check}` at the top of the file"
        if stock.check in ("classes", "doc_comments", "conventions", "forbidden"):
            return "it takes no `of`" if stock.of else None
        owner, _, member = (stock.of or "").partition(".")
        if owner not in self.classes:
            return f"`of` must name a declared class: {', '.join(self.classes)}"
        known = {member.name for member in self.classes[owner].members}
        if unknown := set(stock.members) - known:
            return f"{owner} declares no {min(unknown)}"
        if stock.check == "calls_super":
            return None if member in known else f"`of` must name a member of {owner}, as in {owner}.toString"
        if stock.check == "values" and not self.classes[owner].values:
            return f"{owner} is not an enum"
        return "`of` must name a class, not a member" if member else None
