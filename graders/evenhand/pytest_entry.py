"""Evenhand's pytest plugin. pytest loads it in every project, so it imports the engine only on meeting a rubric."""

import os
from collections.abc import Generator
from itertools import pairwise
from pathlib import Path

import pytest

_NAME = "evenhand-authoring"
_SUBMISSION = "--submission"
_AFRESH: pytest.StashKey[list[str]] = pytest.StashKey()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    """A suite needs the course as its root and `importlib` imports, for its relative imports and shared file names.

    pytest chooses its root before any plugin can speak, and takes the path after `--submission` for a test's. So where
    it chose wrongly, this start is emptied, and `pytest_cmdline_main` makes another.
    """
    options, here = early_config.known_args_namespace, early_config.invocation_params.dir
    submissions = [value for flag, value in pairwise(args) if flag == _SUBMISSION]
    named = [target for target in options.file_or_dir if target not in submissions]
    targets = [Path(os.path.normpath(here / target.partition("::")[0])) for target in named]
    if any(_course_of(target) or _is_course(target) for target in targets or [here]):
        _add_option(parser)  # only here, since another project may have an option of this name
    if arguments := _for_a_course(early_config, targets):
        early_config.stash[_AFRESH] = arguments
        options.noconftest, options.capture, args[:] = True, "no", []
    return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if _AFRESH not in config.stash:
        return None
    return pytest.main(config.stash[_AFRESH], list(config.invocation_params.plugins or ()))


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> None:
    plugins = parent.config.pluginmanager
    if path.parent.name == "rubric" and (path / "rubric.toml").is_file() and not plugins.has_plugin(_NAME):
        from evenhand.grading.plain_pytest import Authoring  # here, so that other projects stay quick

        plugins.register(Authoring(), _NAME)


def _add_option(parser: pytest.Parser) -> None:
    parser.getgroup("evenhand").addoption(
        _SUBMISSION,
        dest="evenhand_submission",
        metavar="PATH",
        type=Path,
        help="run an Evenhand suite against this submission, rather than against the references",
    )


def _for_a_course(config: pytest.Config, targets: list[Path]) -> list[str] | None:
    """Better arguments, if all that is asked for lies in one course's suites and pytest is not set up for it."""
    options, here = config.known_args_namespace, config.invocation_params.dir
    arguments = list(config.invocation_params.args)
    # Collecting the whole of a course would run its solutions, and any uploads in it, as tests.
    is_bare = not targets and _is_course(here) and not config.getini("testpaths")
    courses = {_course_of(target) for target in targets or [here / "rubric" if is_bare else here]}
    if len(courses) > 1 or (course := courses.pop()) is None:
        return None
    if not is_bare and options.importmode == "importlib" and config.rootpath == course:
        return None
    while _SUBMISSION in arguments[:-1]:
        index = arguments.index(_SUBMISSION)
        arguments[index : index + 2] = [f"{_SUBMISSION}={arguments[index + 1]}"]
    end = arguments.index("--") if "--" in arguments else len(arguments)
    arguments[end:end] = [f"--rootdir={course}", f"--confcutdir={course}", "--import-mode=importlib"]
    return [*arguments, "rubric"] if is_bare else arguments


def _course_of(path: Path) -> Path | None:
    return next(filter(_is_course, (up.parent for up in (path, *path.parents) if up.name == "rubric")), None)


def _is_course(folder: Path) -> bool:
    return any(folder.glob("rubric/*/rubric.toml"))
