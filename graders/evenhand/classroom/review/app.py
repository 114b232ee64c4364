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
from evenhand.classroom.review.anonymity import handle
from evenhand.classroom.review.desk import Desk
from evenhand.classroom.review.guard import OUTPUT_POLICY, protect
from evenhand.classroom.review.lineup import WHOLE, Lineup
from evenhand.classroom.review.screens import TEMPLATES, Outcome, Screens
from evenhand.classroom.store.ledger import ConflictError
from evenhand.errors import EvenhandError, InputError
from evenhand.reports.pages.environment import render_page_from
from evenhand.reports.wording import count

_LARGEST_FORM = 400_000
_CONFLICT = 409


def create_app(desk: Desk, token: str, port: int) -> Flask:
    base = f"/{token}"
    app = Flask(__name__, static_url_path=f"{base}/static")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_FORM
    protect(app, token, port)

    def line_up() -> Lineup:
        return Lineup(desk.stored.snapshot(), hides_names=request.cookies.get("evenhand-hide") == "yes")

    def act(lineup: Lineup, owner: str = EVERYONE) -> tuple[Screens, int]:
        """Do what the request asks. Give what draws the class as it is then, and the status of the answer."""
        outcome, status = Outcome(), 200
        if request.method == "POST":
            outcome, status = _answer(desk, lineup, owner)
            lineup = line_up()
        elif "done" in request.args:
            outcome = Outcome("Nobody is left on that criterion.", "full")
        return Screens(lineup, base, _marker(), request.args.get("criterion"), outcome), status

    @app.route(f"{base}/", methods=["GET", "POST"])
    def overview() -> ResponseReturnValue:
        screens, status = act(line_up())
        return screens.overview(), status

    @app.route(f"{base}/student/<name>", methods=["GET", "POST"])
    def student(name: str) -> ResponseReturnValue:
        lineup = line_up()
        key = lineup.find(name) or _gone("student")
        screens, status = act(lineup, key)
        return screens.student(key, desk.stored.similarity), status

    @app.route(f"{base}/group/<name>", methods=["GET", "POST"])
    def group(name: str) -> ResponseReturnValue:
        lineup = line_up()
        found = next((group for group in lineup.groups() if group.name == name), None) or _gone("group")
        screens, status = act(lineup)
        return screens.group(found), status

    @app.get(f"{base}/next")
    def next_left() -> ResponseReturnValue:
        lineup, criterion = line_up(), request.args.get("criterion", WHOLE)
        if key := lineup.next_left(criterion, lineup.find(request.args.get("after", ""))):
            return redirect(url_for("student", name=handle(key), criterion=criterion))
        return redirect(url_for("overview", done="yes"))

    @app.get(f"{base}/desk.css")
    def style() -> Response:
        return Response(render_page_from(TEMPLATES, "desk.css"), mimetype="text/css")

    @app.get(f"{base}/out/<path:name>")
    def output(name: str) -> Response:
        response = send_file(_output_file(desk.stored.folder.path, name))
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


def _answer(desk: Desk, lineup: Lineup, owner: str) -> tuple[Outcome, int]:
    """Carry out a form. After a conflict the marker gets a new screen, and after any other refusal keeps theirs."""
    mask = lineup.mask(owner)
    try:
        return _decide(desk, lineup, owner), 200
    except ConflictError as error:
        return Outcome(f"Not saved. {mask(str(error))} This is how it stands now.", "none"), _CONFLICT
    except InputError as error:
        raise InputError(f"Not saved. {mask(str(error))}") from error


def _decide(desk: Desk, lineup: Lineup, owner: str) -> Outcome:
    seen, action = lineup.snapshot, request.form.get("action", "")
    if owner != EVERYONE:
        seen.state(owner)  # refuses a student whom `batch` has begun to grade again
    if action in ACTIONS:
        edit = Edit(seen, request.form, owner, _marker(), lineup.mask(owner))
        message = ACTIONS[action](edit)
        return Outcome(message, "full", desk.save(seen, edit.changed))
    if action == "undo":
        undone = desk.undo(seen, request.form.get("change", ""))
        others = [key for key in undone if key in lineup.positions and key != owner]
        whom = lineup.label(others[0]) if len(others) == 1 else f"{len(others)} students"
        return Outcome(f"Undone, for {whom}." if others else "Undone.", "full")
    if action == "update":
        return _update(desk)
    if action == "accept_losses":
        desk.stored.accept_losses()
    elif action == "reaffirm" and owner != EVERYONE:
        desk.stored.reaffirm(owner)
    else:
        abort(400, "The desk knows no such action.")
    return Outcome("Saved.", "full")


def _update(desk: Desk) -> Outcome:
    notices = sum(bool(notice.items) for notice in desk.stored.update().notices)
    advice = f" The class page has {count(notices, 'notice')}." if notices else ""
    return Outcome(f"The reports and grades are up to date.{advice}", "full")
