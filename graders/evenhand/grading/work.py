"""A submission, built and ready to be checked: what a suite knows as `work`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from evenhand.grading.data_files import furnish
from evenhand.grading.encodings import mixed_encodings
from evenhand.grading.identify import Submission
from evenhand.grading.supplied import equipped, supplied_sources
from evenhand.languages.base import Style
from evenhand.languages.outline import Variant
from evenhand.matching.binding import Binding
from evenhand.proxy.client import Agent, KilledError
from evenhand.proxy.codec.values import Option
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.discovery import discover_members
from evenhand.proxy.objects.functions import Function
from evenhand.proxy.objects.options import Options, choice_options, enum_options
from evenhand.proxy.objects.programs import Programs
from evenhand.proxy.objects.proxies import ClassProxy, Instance
from evenhand.proxy.session import Session
from evenhand.result import Finding
from evenhand.rubric.names import words
from evenhand.sandbox import Folder

_KILLED = (
    "The process that ran your code was killed on every try. This machine cannot tell whether your code did that, "
    "so it counts as a crash."
)


class LoadedSubmission:
    """A submission that is built, matched to the rubric, and running in its agent."""

    def __init__(self, submission: Submission, session: Session) -> None:
        self.submission = submission
        self.session = session
        self.binding = session.binding
        self.programs = Programs(session)

    @cached_property
    def style(self) -> Style:
        """The review of its style, in which the rubric's own names always pass."""
        rubric = self.binding.rubric
        allowed = {*rubric.style.allowed_names, *rubric.classes}
        for member in (member for declared in rubric.parts.values() for member in declared.members):
            allowed |= {member.name, *(name for _, name in member.parameters)}
        return self.binding.language.review(self.binding.program, allowed)


class Work:
    """The submission, as a suite sees it. Each declared class, function and choice is an attribute."""

    def __init__(self, loaded: LoadedSubmission) -> None:
        self._loaded = loaded
        for name, bound in loaded.binding.classes.items():
            if bound.declared.kind == "enum":
                setattr(self, name, self._learn(name, bound.declared.values))
            elif bound.declared.is_function:
                function = Function(loaded.session, bound)
                setattr(self, name, function)
                vars(self).setdefault("_".join(words(name)), function)
            else:
                setattr(self, name, ClassProxy(loaded.session, loaded.programs, bound))
        for name, spellings in loaded.binding.rubric.choices.items():
            setattr(self, name, self._learn(name, tuple(spellings)))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"The rubric declares no class, function or choice {name}.")

    def __repr__(self) -> str:
        return f"<work {self._loaded.submission.upload.name}>"

    def _learn(self, name: str, declared: tuple[str, ...]) -> Options:
        session = self._loaded.session
        options: list[Option] | Fault
        try:
            if name in session.binding.classes:
                options = session.decoder.options[name] = enum_options(session, session.binding.classes[name])
            else:
                options = session.decoder.options[name] = choice_options(session, self._loaded.programs, name)
        except Fault as fault:
            options = fault
        session.reset()
        return Options(name, declared, options)


def loaded_from(work: Work) -> LoadedSubmission:
    """The engine's view of `work`. It is no attribute, since a rubric may declare any name."""
    return work._loaded


@contextmanager
def open_work(submission: Submission, *, variant: Variant | None = None, charges_kills: bool = False) -> Iterator[Work]:
    """Build a submission and start its agent, which ends with the block.

    A `variant` chooses other top-level lines to run on import.
    With `charges_kills`, a killed agent counts as the student's crash.
    """
    assignment, language = submission.assignment, equipped(submission.language, submission.assignment)
    rubric = assignment.rubric
    with Folder() as folder, closing(Agent(language, rubric.limits, folder, charges_kills=charges_kills)) as agent:
        names = submission.selection.names
        program = language.build(submission.selection.files, names, supplied_sources(assignment, language))
        program.caveats += mixed_encodings(submission.selection.files)
        program.switch_to(variant)
        binding = Binding(rubric, language, program, submission.selection)
        left_out = furnish(folder, submission, program)
        agent.load(program, left_out)
        if discover_members(binding, agent):
            binding.match_members()
        if charges_kills:
            program.caveats.append(Finding(message=_KILLED))
        yield Work(LoadedSubmission(submission, Session(binding, agent, Instance)))
    if agent.was_killed and not charges_kills:  # a suite may have caught the error
        raise KilledError
