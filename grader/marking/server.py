"""Serves the app on the loopback address, with Waitress."""

import logging
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from waitress.server import create_server

from grader.classroom.output.folder import Output
from grader.classroom.store.database import Store
from grader.classroom.store.records import Assignment, Publication
from grader.marking.access import Access
from grader.marking.app import create_app
from grader.marking.markbook import Markbook
from grader.marking.publisher import Publisher
from grader.model.errors import InputError

USUAL_PORT = 8470  # the same each time, so that markers' links go on working
_SECONDS_TO_WAIT = 10  # for a batch's write; after that, a save says that it failed


@dataclass
class MarkingServer:
    book: Markbook
    access: Access
    publisher: Publisher
    local: str  # its address on this machine
    waitress: Any


@contextmanager
def serving(out: Path, port: int | None, url: str | None) -> Iterator[MarkingServer]:
    """Listen, ready for `waitress.run()`. At the end, publish the marks that are not published yet."""
    output, public = Output(out), _public(url)
    with ExitStack() as stack:
        book = Markbook(stack.enter_context(_store(output, out)))
        with book.opened():  # reads the class, so that the first page is quick
            listener = stack.enter_context(_listen(port))
        local = f"http://127.0.0.1:{listener.getsockname()[1]}"
        access, publisher = Access(public or local), Publisher(book, output)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
        app = create_app(book, access, publisher, output)
        waitress = create_server(
            app, sockets=[listener], ident="fairmark", connection_limit=400, max_request_body_size=60_000_000
        )
        publisher.start()
        stack.callback(publisher.stop)
        stack.callback(waitress.close)
        yield MarkingServer(book, access, publisher, local, waitress)


@contextmanager
def _store(output: Output, out: Path) -> Iterator[Store]:
    unready = InputError(f"{out} holds no batch to mark; run `grade batch` with it as --out, to the end.")
    if not output.store.is_file():
        raise unready
    try:
        lock = FileLock(output.store.with_name("marking")).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"`grade mark` is running for {out} already; use its link, or stop it first."
        ) from None
    with lock, closing(Store(output.store, _SECONDS_TO_WAIT)) as store:
        if store.is_new or not (store.get(Publication) and store.get(Assignment)):
            raise unready
        store.upgrade()
        yield store


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}); choose another with --port."
        ) from None


def _public(url: str | None) -> str:
    if url is None:
        return ""
    parts = urlsplit(url.lower())
    if parts.scheme != "https" or not parts.hostname or parts.path.strip("/") or parts.query or "@" in url:
        raise InputError(
            "--url needs the address of a TLS proxy with no path, as in https://marking.example.edu."
        )
    return f"https://{parts.netloc.removesuffix(':443')}"
