import sys

import pytest

from evenhand.cli.terminal import open_console


@pytest.mark.parametrize(
    ("is_terminal", "variable", "has_colour"),
    [(True, "", True), (True, "NO_COLOR", False), (False, "", False), (False, "FORCE_COLOR", True)],
)
def test_colour_is_for_terminals_that_want_it(monkeypatch, is_terminal, variable, has_colour):
    for name in "NO_COLOR", "FORCE_COLOR", "TERM":
        monkeypatch.setenv(name, "1" if name == variable else "")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    assert open_console().has_colour == has_colour
