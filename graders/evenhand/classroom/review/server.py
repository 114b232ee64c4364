"""Serves the desk on the loopback interface."""

import logging
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from evenhand.classroom.review.app import create_app
from evenhand.classroom.review.desk import Desk
from evenhand.classroom.review.guard import LOOPBACK
from evenhand.errors import InputError


def serve(out: Path, port: int, on_ready: Callable[[str], None]) -> bool:
    """Serve the class in `out` until Ctrl-C. `on_ready` gets the address. Port 0 stands for any free one.

    Returns whether the reports lack some of the decisions.
    """
    desk = Desk(out)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another, or leave --port out.") from error
    with listener:
        token, port = secrets.token_hex(16), listener.getsockname()[1]
        # One thread takes the requests in turn, so that no two of them decide at once. A queue is thus no news.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(create_app(desk, token, port), sockets=[listener], threads=1)
        on_ready(f"http://{LOOPBACK}:{port}/{token}/")
        server.run()
    return desk.stored.snapshot().is_behind
