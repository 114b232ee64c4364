"""The desk's addresses. A form is sent to the address of its screen, and the answer is that screen again."""

import getpass
from contextlib import suppress
from pathlib import Path
from typing import NoReturn
from urllib.parse import unquote

from flask import Flask, Response, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from evenhand.classroom.adjustments.decisions import EVERYONE
from evenhand.classroom.review.actions import ACTIONS, Edit
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.review.desk import WHOLE, Desk, Lineup
from evenhand.classroom.review.groups import find_groups
from evenhand.classroom.review.guard import OUTPUT_POLICY, protect
from evenhand.classroom.review.screens import TEMPLATES, Outcome, Screens
from evenhand.classroom.stored_class import ConflictError
from evenhand.errors import EvenhandError, InputError
from evenhand.reports.pages.environment import render_page_from
from evenhand.reports.summary import StudentId
from evenhand.reports.wording import count

_LARGEST_FORM = 400_000
_CONFLICT = 409


def create_app(desk: Desk, token: str, port: int) -> Flask:
    base = f"/{token}"
    app = Flask(__name__, static_url_path=f"{base}/static")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_FORM
    protect(app, token, port)

    def open_screens() -> Screens:
        lineup = Lineup(desk, hides_names=request.cookies.get("evenhand-hide") == "yes")
        return Screens(desk, lineup, base, _marker(), request.args.get("criterion"))

    @app.route(f"{base}/", methods=["GET", "POST"])
    def overview() -> ResponseReturnValue:
        screens = open_screens()
        outcome, status = _act(screens, None)
        with desk.stored.snapshot():
            return screens.overview(outcome), status

    @app.route(f"{base}/student/<name>", methods=["GET", "POST"])
    def student(name: str) -> ResponseReturnValue:
        screens = open_screens()
        found = screens.lineup.find(name) or _gone("student")
        outcome, status = _act(screens, found)
        with desk.stored.snapshot():
            return screens.student(found, outcome), status

    @app.route(f"{base}/group/<name>", methods=["GET", "POST"])
    def group(name: str) -> ResponseReturnValue:
        screens = open_screens()
        found = find_groups(screens.lineup).get(name) or _gone("group")
        outcome, status = _act(screens, None)
        with desk.stored.snapshot():
            return screens.group(found, outcome), status

    @app.get(f"{base}/next")
    def next_left() -> ResponseReturnValue:
        lineup, criterion = open_screens().lineup, request.args.get("criterion", WHOLE)
        with desk.stored.snapshot():
            key = lineup.next_left(criterion, lineup.find(request.args.get("after", "")))
        if key:
            return redirect(url_for("student", name=handle(key), criterion=criterion))
        return redirect(url_for("overview", done="yes"))

    @app.get(f"{base}/desk.css")
    def style() -> Response:
        return Response(render_page_from(TEMPLATES, "desk.css"), mimetype="text/css")

    @app.get(f"{base}/out/<path:name>")
    def output(name: str) -> Response:
        response = send_file(_output_file(desk.out, name))
        response.headers["Content-Security-Policy"] = OUTPUT_POLICY
        return response

    @app.errorhandler(EvenhandError)
    def refuse(error: EvenhandError) -> Response:
        return Response(str(error), 422, mimetype="text/plain")

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    return app


def _marker() -> str:
    """The name that was typed at the desk, or else that of the account."""
    if name := unquote(request.cookies.get("evenhand-marker", "")).strip():
        return name
    with suppress(OSError, KeyError):  # an account in a container may have no name
        return getpass.getuser()
    return "marker"


def _gone(what: str) -> NoReturn:
    abort(404, f"There is no such {what} in the class now. Go back to the class.")


def _output_file(out: Path, name: str) -> Path:
    """A file in `out`, once links are followed. What the folder keeps for itself is not served."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (out / name).resolve()
        if not any(part.startswith(".") for part in path.relative_to(out.resolve()).parts) and path.is_file():
            return path
    raise NotFound("There is no such file in the class's folder.")


def _act(screens: Screens, student: StudentId | None) -> tuple[Outcome, int]:
    """Do what the request asks, and give the status of the answer."""
    if request.method != "POST":
        return Outcome("Nobody is left on that criterion.", "full") if "done" in request.args else Outcome(), 200
    mask = screens.lineup.mask(student) if student else Mask(None)
    try:
        return _decide(screens, student, mask), 200
    except ConflictError as error:
        return Outcome(f"Not saved. {mask(str(error))} This is how it stands now.", "none"), _CONFLICT
    except InputError as error:
        raise InputError(f"Not saved. {mask(str(error))}") from error


def _decide(screens: Screens, student: StudentId | None, mask: Mask) -> Outcome:
    desk, lineup, action = screens.desk, screens.lineup, request.form.get("action", "")
    owner = student.key if student else EVERYONE
    if action in ACTIONS:
        edit = Edit(lineup, request.form, owner, screens.marker, mask)
        message = ACTIONS[action](edit)
        return Outcome(message, "full", desk.save(edit.changed, edit.versions))
    if action == "undo":
        others = [key for key in desk.undo(request.form.get("change", "")) if key in lineup.positions and key != owner]
        whom = lineup.label(others[0]) if len(others) == 1 else f"{len(others)} students"
        return Outcome(f"Undone, for {whom}." if others else "Undone.", "full")
    if action == "update":
        return _update(desk)
    if action == "accept_losses":
        desk.stored.accept_losses()
    elif action == "reaffirm" and student:
        desk.stored.reaffirm(student.key)
    else:
        abort(400, "The desk knows no such action.")
    return Outcome("Saved.", "full")


def _update(desk: Desk) -> Outcome:
    notices = sum(bool(notice.items) for notice in desk.stored.update().notices)
    advice = f" The class page has {count(notices, 'notice')}." if notices else ""
    return Outcome(f"The reports and grades are up to date.{advice}", "full")
