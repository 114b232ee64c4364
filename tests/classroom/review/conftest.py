import shutil

import pytest

from classroom.review.desks import Server, grade_tiny_class


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    return grade_tiny_class(tmp_path_factory.mktemp("graded"))


@pytest.fixture
def server(graded, tmp_path):
    running = Server(shutil.copytree(graded, tmp_path / "out"))
    yield running
    running.kill()


@pytest.fixture
def open_tab(browser, server):
    """`open_tab()` gives a page at the desk. The test fails if a script fails, or the page breaks its own policy."""
    context, complaints = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("console", lambda message: "Security Policy" in message.text and complaints.append(message.text))

    def open_():
        page = context.new_page()
        page.goto(server.address)
        return page

    yield open_
    context.close()
    assert complaints == []
