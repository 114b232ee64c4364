"""A submission, built and ready to be checked: what a suite knows as `work`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from evenhand.grading.data_files import furnish
from evenhand.grading.identify import Submission
from evenhand.grading.retries import charges_kills
from evenhand.languages.base import Style
from evenhand.matching.binding import Binding
from evenhand.proxy.client import Agent, KilledError
from evenhand.proxy.discovery import discover_members
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects import ClassProxy, Instance
from evenhand.proxy.options import Options, choice_options, enum_options
from evenhand.proxy.programs import Programs
from evenhand.proxy.session import Session
from evenhand.proxy.values import Option
from evenhand.result import Finding
from evenhand.sandbox import Folder

_KILLED = (
    "The process that ran your code was killed on every try. This machine cannot tell whether your code did that, "
    "so it counts as a crash."
)


class Work:
    """Each declared class, enum and choice is an attribute. The engine's own attributes begin with `_`."""

    def __init__(self, submission: Submission, session: Session) -> None:
        self._submission = submission
        self._session = session
        self._programs = Programs(session)
        for name, bound in session.binding.classes.items():
            if bound.declared.kind == "enum":
                setattr(self, name, self._learn(name, bound.declared.values))
            else:
                setattr(self, name, ClassProxy(session, self._programs, bound))
        for name, spellings in session.binding.rubric.choices.items():
            setattr(self, name, self._learn(name, tuple(spellings)))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"The rubric declares no class or choice {name}.")

    def __repr__(self) -> str:
        return f"<work {self._submission.upload.name}>"

    @cached_property
    def _style(self) -> Style:
        binding = self._session.binding
        members = [member for each in binding.rubric.classes.values() for member in each.members]
        names = [name for each in members for name in (each.name, *(name for _, name in each.parameters))]
        return binding.language.review(binding.program, {*binding.rubric.style.allowed_names, *binding.classes, *names})

    def _learn(self, name: str, declared: tuple[str, ...]) -> Options:
        session = self._session
        options: list[Option] | Fault
        try:
            if name in session.binding.classes:
                options = session.known[name] = enum_options(session, session.binding.classes[name])
            else:
                options = session.known[name] = choice_options(session, self._programs, name)
        except Fault as fault:
            options = fault
        session.reset()
        return Options(name, declared, options)


@contextmanager
def open_work(submission: Submission, *, whole: bool = False) -> Iterator[Work]:
    """Build a submission and start its agent, which ends with the block. With `whole`, no line is left out."""
    assignment, language = submission.assignment, submission.language
    rubric = assignment.rubric
    is_charged = charges_kills()
    with Folder() as folder, closing(Agent(language, rubric.limits, folder, charges_kills=is_charged)) as agent:
        names = submission.selection.names
        program = language.build(submission.selection.files, names, assignment.supplied(language.name))
        if whole and program.whole_code:
            program.code = program.whole_code
        binding = Binding(rubric, language, program, submission.selection)
        left_out = furnish(folder, submission, program)
        agent.load(program, left_out)
        if discover_members(binding, agent):
            binding.match_members()
        if is_charged:
            program.caveats.append(Finding(message=_KILLED))
        yield Work(submission, Session(binding, agent, Instance))
    if agent.was_killed and not is_charged:  # a suite may have caught the error
        raise KilledError
