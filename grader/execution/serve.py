"""A runner's life: take orders from the judge until it hangs up."""

import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from grader.course.datasets import FOLDER_VARIABLE
from grader.execution import protocol, wire
from grader.execution.loader.program import load_program
from grader.execution.protocol import (
    Call,
    LoadReference,
    LoadStudent,
    Redirect,
    Reply,
    RunTrusted,
    Setup,
    UseLibrary,
)
from grader.execution.redirect import redirect
from grader.execution.runner import output, timer
from grader.execution.runner.data_files import DataFiles
from grader.execution.runner.executor import Executor
from grader.execution.runner.lender import Lender
from grader.execution.runner.reference import ReferenceExecutor
from grader.execution.runner.rules import enforce
from grader.execution.runner.stand_ins import StandIns
from grader.execution.runner.withheld import is_withheld
from grader.files.disk import BUNDLED
from grader.model.errors import CourseError


class Link:
    def __init__(self, reading: int, writing: int) -> None:
        self.reader, self.writer = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
        self.lock = threading.Lock()
        self.has_borrowed = False

    def send(self, message: protocol.Message) -> None:
        self.writer.write(protocol.framed(message))
        self.writer.flush()

    def receive(self) -> protocol.ToRunner:
        header = self.reader.read(protocol.HEADER.size)
        if not header:
            os._exit(0)
        order: protocol.ToRunner = protocol.read_order(self.reader.read(protocol.HEADER.unpack(header)[0]))
        return order

    def ask(self, request: protocol.Request) -> Reply:
        with timer.paused():
            self.send(protocol.AskStandIn(request))
            reply = self.receive()
        assert isinstance(reply, Reply)
        return reply

    def borrow(self, use: UseLibrary) -> Reply:
        self.has_borrowed = True
        with self.lock, timer.paused():  # pandas may be at work in several threads
            self.send(use)
            reply = self.receive()
        assert isinstance(reply, Reply)
        return reply


def serve(reading: int, writing: int, confine: Callable[[Path], None] | None) -> NoReturn:
    try:
        link = Link(reading, writing)
        _serve(link, confine)
    except Exception as error:
        if not isinstance(error, MemoryError | RecursionError):  # the student's code has used these up
            link.send(protocol.Failed.of(error))
    finally:
        os._exit(1)  # a forked runner must never return into the server's loop


def _serve(link: Link, confine: Callable[[Path], None] | None) -> None:
    setup, first = link.receive(), link.receive()
    assert isinstance(setup, Setup)
    scratch = os.fsdecode(setup.scratch)
    _move_in(scratch, setup)
    versions = {}
    if isinstance(first, Redirect):
        versions = {Path(os.fsdecode(old)): Path(os.fsdecode(new)) for old, new in first.versions.items()}
        first = link.receive()

    def lock() -> None:
        if confine:
            os.environ["MPLCONFIGDIR"] = scratch
            if "matplotlib" not in sys.modules:  # with no cache, it would scan every font of a laptop
                os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
            confine(Path(scratch))

    executor: Executor
    data_files = DataFiles(Path(scratch))
    if isinstance(first, LoadStudent):
        # In a checkout this folder is the course, which the student's imports must not find.
        sys.path[:] = [entry for entry in sys.path if entry != str(BUNDLED)]
        lock()
        data_files.install("\n".join(cell.text for cell in first.cells))
        redirect(versions)
        guard = enforce(first, scratch, link.borrow)
        stand_ins = StandIns(first.stand_ins, link.ask)
        program, loaded = load_program(first, link.send, stand_ins=stand_ins)
        executor = Executor(program.namespace, first.tasks + first.stand_ins, program.sources, guard)
        stand_ins.sent = executor.sent
        executor.readings = program.places.readings
        if not link.has_borrowed:  # or the server would load libraries that nobody needs
            loaded.libraries = [name for name in loaded.libraries if not is_withheld(name)]
        loaded.notes[:0] = data_files.take_notes()
        link.send(loaded)
    elif isinstance(first, LoadReference):
        redirect(versions)
        try:
            executor = ReferenceExecutor(Path(os.fsdecode(first.file)), first.kept)
        except CourseError as error:
            return link.send(Reply(fault="raised", message=str(error)))
        if first.confine:
            lock()
        link.send(executor.described)
    elif isinstance(first, UseLibrary):
        lock()
        lender = Lender()
        while isinstance(first, UseLibrary):
            link.send(lender.run(first))
            first = link.receive()
        return None
    else:
        assert isinstance(first, RunTrusted)
        function = getattr(import_module(first.module), first.function)
        try:
            lock()
            return link.send(Reply(wire.encode(function(*wire.decode(first.arguments)))))
        except Exception as error:
            return link.send(Reply(fault="raised", message=f"{type(error).__name__}: {error}"))

    while True:
        call = link.receive()
        assert isinstance(call, Call)
        reply = executor.run(call)
        reply.notes = data_files.take_notes()
        link.send(reply)


def _move_in(scratch: str, setup: Setup) -> None:
    os.chdir(setup.folder)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    os.environ[FOLDER_VARIABLE] = os.fsdecode(setup.datasets)
    tempfile.tempdir = scratch
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
    sys.argv[:] = [""]
    sys.stdout, sys.stderr = output.Capture(), output.Capture()
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    timer.install()
