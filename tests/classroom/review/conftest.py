import shutil

import pytest

from classroom.review.desks import Server, grade_tiny_class


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One desk for all the tests, and a copy of its instructor's folder as `batch` left it."""
    desk = grade_tiny_class(tmp_path_factory.mktemp("instructor"))
    running = Server(desk)
    yield running, shutil.copytree(desk.home, tmp_path_factory.mktemp("copy") / "home")
    running.kill()


@pytest.fixture
def server(shared_server):
    """The desk, with nothing marked. It follows its folder, so it need not be started again."""
    running, copy = shared_server
    shutil.rmtree(running.desk.home)
    shutil.copytree(copy, running.desk.home, copy_function=shutil.copy)
    if running.process.poll() is not None:
        running.start()
    return running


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
