"""What pytest loads in every project once Evenhand is installed. It stays light until it meets a rubric."""

from pathlib import Path

import pytest

_NAME = "evenhand-authoring"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("evenhand").addoption(
        "--submission",
        metavar="PATH",
        type=Path,
        help="run an Evenhand suite against this submission, rather than against the references",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> None:
    plugins = parent.config.pluginmanager
    if path.parent.name == "rubric" and (path / "rubric.toml").is_file() and not plugins.has_plugin(_NAME):
        from evenhand.grading.suite.authoring import Authoring

        plugins.register(Authoring(), _NAME)
