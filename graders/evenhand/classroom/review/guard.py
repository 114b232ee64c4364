"""Keeps the desk closed to other users of the machine, and to other pages in the browser."""

import secrets

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"

_CLOSED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
DESK_POLICY = f"{_CLOSED}; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; img-src data:"
# A report has its script inline. The sandbox gives it an origin of its own, so that it can decide nothing.
OUTPUT_POLICY = (
    f"{_CLOSED}; sandbox allow-scripts allow-downloads allow-modals; form-action 'none'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)


def protect(app: Flask, token: str, port: int) -> None:
    """Refuse every request that lacks the token, names another host, or comes from another origin.

    The token is the first part of each path. A cookie would also be sent to every other port of this machine.
    """
    suffix = "" if port == 80 else f":{port}"
    hosts = {f"{LOOPBACK}{suffix}", f"localhost{suffix}"}

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host")
        if host not in hosts:
            abort(403, "The desk answers only at the address that `evenhand review` printed.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "This address lacks the token of this run. Open the one that `evenhand review` printed.")
        is_reading = request.method in ("GET", "HEAD")
        if request.origin != f"http://{host}" and not (is_reading and request.origin is None):
            abort(403, "The desk takes requests only from its own pages.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", DESK_POLICY)
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response
