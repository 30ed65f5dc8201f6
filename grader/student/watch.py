"""`grade watch`: checks each file as it is saved, and takes single keys."""

import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import watchfiles
from rich.console import Console

from grader.files.notebooks import code_suffix
from grader.intake.matching import Sources
from grader.model.errors import FairmarkError
from grader.model.results import Result
from grader.model.submission import Submission
from grader.reports import terminal
from grader.reports.focus import first_to_fix
from grader.student.hints import next_hint
from grader.student.run import Practice, write_report

_KEYS = "Watching for saves.   h hint   l list   c check all   q quit"
Event = str | set[Path]  # a key, or the files that were saved


class Watcher:
    def __init__(self, practice: Practice) -> None:
        self.practice, self.course = practice, practice.course
        self.console = Console()
        self.events: queue.Queue[Event] = queue.Queue()
        self.topics = [target.topic for target in practice.targets]

    def run(self) -> None:
        stop, watching = threading.Event(), threading.Event()
        saves = threading.Thread(target=self.watch_files, args=(stop, watching))
        saves.start()
        try:
            with _single_keys():
                threading.Thread(target=self.read_keys, daemon=True).start()
                watching.wait(5)
                self.result = self.practice.check()
                self.show()
                while (event := self.next_event()) != "q":
                    self.handle(event)
        except KeyboardInterrupt:
            pass
        finally:
            stop.set()
            saves.join()

    def next_event(self) -> Event:
        while True:
            try:
                return self.events.get(timeout=0.5)  # Windows notices Ctrl-C only between waits
            except queue.Empty:
                continue

    def handle(self, event: Event) -> None:
        if event == "h" and (task := first_to_fix(self.result)):
            terminal.print_hint(task, next_hint(self.course, task), self.console)
        elif event == "l":
            self.console.clear()
            terminal.print_tasks(self.practice.merged(self.topics), self.console, self.result)
            self.console.print(f"\n{_KEYS}", style="dim", highlight=False)
        elif event == "c":
            self.check(None)
        elif isinstance(event, set) and (topics := self.affected(event)) != set():
            self.check(topics)

    def affected(self, files: set[Path]) -> set[str] | None:
        """Return the topics that these files answer, or None if they could matter to any."""
        if any(file.parent.name in ("keys", "checks") for file in files):
            self.practice.judge = self.practice.new_judge()
            return None
        names = Sources(Submission("", {}), self.course.topics)
        named = [names.topics_named(file.name) for file in files]
        return {topic for topics in named for topic in topics if topic in self.topics} if all(named) else None

    def check(self, topics: set[str] | None) -> None:
        try:
            if preview := self.practice.preview(topics):
                self.draw(preview, "Checking the other tasks...")
            self.result = self.practice.check(topics)
        except (FairmarkError, FileNotFoundError) as error:  # an editor may be in the middle of a save
            self.console.print(str(error), markup=False, highlight=False)
        else:
            self.show()

    def draw(self, result: Result, footer: str) -> None:
        with self.console:  # one write, so that the screen does not flicker
            self.console.clear()
            terminal.print_result(result, self.console)
            self.console.print(f"\n{footer}", style="dim", highlight=False)

    def show(self) -> None:
        self.draw(self.result, _KEYS)
        write_report(self.course, self.result)
        self.practice.server.preload(["numpy", "parso"])
        self.practice.server.keep_spare()

    def watch_files(self, stop: threading.Event, watching: threading.Event) -> None:
        tasks = (task for topic in self.topics for task in self.course.key(topic).topic.tasks)
        asked = {Path(task.file).name for task in tasks if task.file}

        def matters(_: watchfiles.Change, path: str) -> bool:
            file = Path(path)
            is_hidden = file.name.startswith(".") or file.parent.name == ".ipynb_checkpoints"
            return not is_hidden and bool(
                code_suffix(path) or file.parent.name == "keys" or file.name in asked
            )

        folders = {self.course.exercises, *(t.file.resolve().parent for t in self.practice.targets if t.file)}
        for changes in watchfiles.watch(
            *folders,
            watch_filter=matters,
            step=5,
            debounce=200,
            stop_event=stop,
            rust_timeout=50,
            yield_on_timeout=True,
        ):
            watching.set()
            if changes:
                self.events.put({Path(path) for _, path in changes})

    def read_keys(self) -> None:
        while key := _read_key():
            self.events.put("q" if key in "\x03\x04" else key.lower())


def _read_key() -> str:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch().replace("\uffff", "")  # which it gives at once if there is no console
    return os.read(0, 1).decode("latin-1")


@contextmanager
def _single_keys() -> Iterator[None]:
    """Have the terminal pass on each key at once, without showing it."""
    if sys.platform == "win32" or not os.isatty(0):
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, before)
