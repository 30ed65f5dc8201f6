"""Who may ask for what: the secret in a link, the Host header, forged requests, and the content policy."""

import hmac
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from flask import Request, Response
from werkzeug.exceptions import BadRequest, Forbidden

from grader.marking.team import FIRST_INSTRUCTOR, Marker, Team

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
# No script runs in a student's file. The page around it may scroll it, and hears its keys.
FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'"
)
# The batch's own pages bring their own policy, and get no access to the app.
REPORT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'none'"


@dataclass
class Access:
    address: str  # that markers' links start with: the loopback one, or a proxy's
    # Other users of a machine can read a browser's command line, so the link there works only once.
    ticket: str = field(default_factory=lambda: secrets.token_hex(20))

    def link(self, secret: str) -> str:
        return f"{self.address}/enter/{secret}"

    def check_host(self, request: Request) -> None:
        """A hostile site can point its own name at 127.0.0.1. Any port will do: a tunnel has its own."""
        host = request.headers.get("Host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdigit() else host) not in (*_LOOPBACK, urlsplit(self.address).hostname):
            raise BadRequest(
                "This server does not answer to that host name. Behind a proxy, start it with --url."
            )

    def admit(self, team: Team, secret: str, request: Request, response: Response) -> None:
        marker = team.holder(secret)
        if self.ticket and hmac.compare_digest(self.ticket.encode(), secret.encode(errors="replace")):
            marker, self.ticket = team.markers[FIRST_INSTRUCTOR], ""
        if not marker:
            raise Forbidden("This link does not work, or has been revoked. Ask the instructor for a new one.")
        public = urlsplit(self.address)
        secure = public.scheme == "https" and not request.host.startswith(_LOOPBACK)
        response.set_cookie(_cookie(team), marker.secret, httponly=True, samesite="Lax", secure=secure)

    def marker(self, team: Team, request: Request) -> Marker:
        marker = team.holder(request.cookies.get(_cookie(team), ""))
        if not marker:
            raise Forbidden(
                "Open your own link to mark. The instructor has it, or a new one if yours was revoked."
            )
        if request.method not in ("GET", "HEAD"):
            origin = request.headers.get("Origin")
            token = request.headers.get("X-Token", "").encode(errors="replace")
            is_ours = origin in (None, f"http://{request.host}", self.address)
            if not (is_ours and hmac.compare_digest(token, form_token(team, marker).encode())):
                raise Forbidden("This request did not come from your own marking page. Reload the page.")
        return marker


def form_token(team: Team, marker: Marker) -> str:
    return team.signature("form", marker.secret).hex()


def _cookie(team: Team) -> str:
    """Cookies ignore the port, so each output folder has its own."""
    return f"fairmark-{team.signature('cookie').hex()[:8]}"


def protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
