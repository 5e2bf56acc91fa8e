"""The web server. It listens on loopback only, and every address starts with a secret token."""

import asyncio
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from jupyter_core.paths import jupyter_runtime_dir, secure_write
from tornado import web
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Conflict
from regression_course.gradebook.work import digest
from regression_course.marking import screens
from regression_course.marking.desk import Desk
from regression_course.marking.saving import FORMS, Fields, Subject
from regression_course.marking.screens import SCREENS, Visit
from regression_course.pages.feedback import feedback_page
from regression_course.pages.templating import templates

_LOOPBACK = "127.0.0.1"
# A second guard, behind the cleaning of students' HTML: only our own files may run or load.
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class _Handler(web.RequestHandler):
    def initialize(self, desk: Desk, token: str) -> None:
        self.desk, self.token = desk, token

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _CONTENT_POLICY)
        self.set_header("Referrer-Policy", "no-referrer")  # a student's link must not get the token
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        given = "".join(self.request.path.split("/")[1:2])
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            self.set_status(403)
            self.finish("Open the address that <code>course mark</code> printed.")
        elif self.request.path == f"/{self.token}":
            self.redirect(f"/{self.token}/")

    def subject(self) -> Subject:
        query = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        return msgspec.convert(query, Subject, strict=False)

    def show(self, screen: str, **values: Any) -> None:
        book = self.desk.book
        shared = {"folder": book.folder, "assignments": book.assignments()}
        template = templates(str(__package__)).get_template(f"{screen}.html")
        self.write(template.render(values, screen=screen, **shared))


class _Screen(_Handler):
    async def get(self, name: str) -> None:
        try:
            name, about, book = name or "overview", self.subject(), self.desk.book
            visit = Visit(self.desk, book, about, hide_names=self.get_cookie("names") == "hidden")
            if name == "feedback":
                row = (await screens.student(visit))["row"]
                self.write(feedback_page(book, row) if row else "Nothing was handed in.")
            elif name in SCREENS:
                values = await SCREENS[name](visit)
                self.show(name, about=about, hide_names=visit.hide_names, **values)
            else:
                raise CourseError("There is no such page.")
        except (CourseError, msgspec.ValidationError) as error:
            self.set_status(400)
            self.show("error", about=Subject(), error=error)


class _Save(_Handler):
    def post(self, form: str) -> None:
        try:
            fields = msgspec.json.decode(self.request.body, type=Fields)
            reply = FORMS[form](self.desk, self.subject(), fields)
        except (CourseError, msgspec.MsgspecError) as error:
            self.set_status(409 if isinstance(error, Conflict) else 400)
            self.write({"error": str(error).replace("$.", "")})
        else:
            self.desk.jobs.export_after_a_pause()
            self.write(reply or {})


class _Script(_Handler):
    def get(self, name: str) -> None:
        self.set_header("Content-Type", "text/javascript")  # Windows may guess another type
        self.write((Path(__file__).with_name("static") / name).read_bytes())


class _Download(_Handler):
    def get(self, name: str) -> None:
        if name not in screens.exported_files(self.desk.book):
            raise web.HTTPError(404)
        self.set_header("Content-Type", "application/octet-stream")
        self.write((self.desk.book.folder / name).read_bytes())


def _application(desk: Desk, token: str) -> web.Application:
    shared = {"desk": desk, "token": token}
    return web.Application(
        [
            (r"/[^/]+/(marking\.js|pages\.js)", _Script, shared),
            (rf"/[^/]+/save/({'|'.join(FORMS)})", _Save, shared),
            (r"/[^/]+/download/(.+)", _Download, shared),
            (r"/[^/]*/?(.*)", _Screen, shared),
        ],
        log_function=lambda handler: None,  # each address holds the token
    )


def _listen(folder: Path, port: int | None) -> tuple[list[socket.socket], str]:
    """A folder keeps its address, so that open tabs carry on when the server is started again."""
    memo = Path(jupyter_runtime_dir(), f"course-mark-{digest(str(folder.resolve()))}.json")
    with suppress(OSError, msgspec.MsgspecError):
        old_port, token = msgspec.json.decode(memo.read_bytes(), type=tuple[int, str])
        if port in (None, old_port):
            return bind_sockets(old_port, _LOOPBACK), token
    try:
        sockets, token = bind_sockets(port or 0, _LOOPBACK), secrets.token_urlsafe(24)
    except OSError as error:
        raise CourseError(f"Port {port} cannot be used ({error.strerror}). Try another.") from error
    memo.parent.mkdir(parents=True, exist_ok=True)
    with secure_write(str(memo), binary=True) as file:
        file.write(msgspec.json.encode([sockets[0].getsockname()[1], token]))
    return sockets, token


async def serve(book: Gradebook, port: int | None, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. `announce` is given the address."""
    sockets, token = _listen(book.folder, port)
    desk = Desk(book)
    desk.jobs.export_after_a_pause()  # the last server may have been killed before it could
    HTTPServer(_application(desk, token)).add_sockets(sockets)
    announce(f"http://{_LOOPBACK}:{sockets[0].getsockname()[1]}/{token}/")
    await asyncio.Event().wait()
