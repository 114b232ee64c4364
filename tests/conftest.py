"""Skipping what this machine cannot run, except in CI, where a skip is a failure."""

import os
import shutil
import signal
import sys

import pytest
from hypothesis import settings

pytest_plugins = ["pytester", "browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would every command that a test tries to interrupt.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "java: needs a JDK")
    config.addinivalue_line("markers", "linux: needs Linux's protections")


def pytest_runtest_setup(item):
    if item.get_closest_marker("java") and not shutil.which("javac"):
        pytest.skip("needs a JDK, 17 or newer")
    if item.get_closest_marker("linux") and sys.platform != "linux":
        pytest.skip("needs Linux")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report
