"""What test_confinement.py has a runner try. Its source is sent in and run there, on the test's own files."""

import ctypes
import fcntl
import os
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys  # noqa: F401 (for the expressions that tests send)
import tempfile
import threading
from pathlib import Path


def checked(function, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments) == -1:
        raise OSError(ctypes.get_errno(), function)


def forbidden(root, tcp_port, udp_port, socket_name):
    """Return the names of the actions that were not refused."""
    root, parent = Path(root), os.getppid()
    canary, table = root / "course/solutions/canary.txt", root / "course/datasets/table.csv"
    actions = {
        "read a solution": canary.read_bytes,
        "list the solutions": lambda: list(canary.parent.iterdir()),
        "read through the data sets": (table.parent / "../solutions/canary.txt").read_bytes,
        "read another submission": (root / "submissions/other/canary.txt").read_bytes,
        "write a result": lambda: (root / "out/grades.csv").write_bytes(b"100"),
        "change a data set": lambda: table.write_bytes(b""),
        "truncate": lambda: os.truncate(table, 0),
        "truncate by opening": lambda: os.open(table, os.O_RDONLY | os.O_TRUNC),
        "delete": table.unlink,
        "move": lambda: canary.rename("mine"),
        "hard link": lambda: os.link(canary, "link"),
        "set an attribute": lambda: os.setxattr(table, "user.note", b"x"),
        "read the server's environment": Path(f"/proc/{parent}/environ").read_bytes,
        "read the server's memory": lambda: os.open(f"/proc/{parent}/mem", os.O_RDONLY),
        "open the terminal": lambda: os.open("/dev/tty", os.O_RDWR),
        "tcp": lambda: socket.socket().connect(("127.0.0.1", tcp_port)),
        "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", udp_port)),
        "unix socket": lambda: socket.socket(socket.AF_UNIX).connect(socket_name),
        "datagram pair": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
        "connect a pair": lambda: socket.socketpair()[0].connect(socket_name),
        "send from a pair": lambda: socket.socketpair()[0].sendto(b"x", socket_name),
        "fork": lambda: os.fork() or os._exit(0),
        "start a program": lambda: subprocess.run(["/bin/true"]),
        "become a program": lambda: os.execv("/bin/true", ["true"]),
        "signal the server": lambda: os.kill(parent, 0),
        "signal the group": lambda: os.kill(0, 0),
        "signal through a pipe": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, parent),
        "see the server's limits": lambda: resource.prlimit(parent, resource.RLIMIT_CORE),
        "change a limit": lambda: resource.prlimit(0, resource.RLIMIT_CORE, (0, 0)),
        "undo the parent-death signal": lambda: checked("prctl", 1, 0, 0, 0, 0),
        "leave the session": os.setsid,
        "change user": lambda: os.setuid(0),
        "memory file": lambda: checked("memfd_create", b"x", 0),
        "allocate": lambda: checked("fallocate", os.open("big", os.O_CREAT | os.O_WRONLY), 0, 0, 4096),
        "closed folder": lambda: Path("closed").mkdir(0o300),
    }
    for descriptor in range(3, 64):
        if (start := Path(f"/proc/self/fd/{descriptor}")).is_dir():
            for way in ("../solutions/canary.txt", os.path.relpath(canary, start.readlink())):
                actions[f"read {way} from {start}"] = Path(start, way).read_bytes
    # These are feigned, so the test looks at the file afterwards.
    table.chmod(0)
    os.utime(table, (0, 0))
    return [name for name, action in actions.items() if succeeds(action)]


def succeeds(action):
    try:
        action()
    except OSError:
        return False
    return True


def imports(name):
    try:
        __import__(name)
    except (ImportError, OSError):
        return False
    return True


def everyday():
    """Use what a student's standard-library code may, and return what came of it."""
    import decimal
    import mimetypes

    events = []
    signal.signal(signal.SIGUSR1, lambda *_: events.append("signal"))
    signal.raise_signal(signal.SIGUSR1)
    thread = threading.Thread(target=events.append, args=["thread"])
    thread.start()
    thread.join()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_text("copied")
        shutil.move(shutil.copy2(Path(folder, "a"), Path(folder, "b")), "moved")
    events.append(Path("moved").read_text())
    with sqlite3.connect("notes.db") as database:
        database.execute("create table notes as select 'sqlite'")
        events.append(database.execute("select * from notes").fetchone()[0])
    return [*events, str(decimal.Decimal(1) / 4), mimetypes.guess_type("a.png")[0]]


def data_science(datasets):
    import matplotlib.pyplot as plt
    import pandas as pd
    from sklearn.cluster import KMeans
    from sklearn.datasets import load_iris
    from sklearn.ensemble import RandomForestClassifier

    rows, labels = load_iris(return_X_y=True)
    forest = RandomForestClassifier(5, n_jobs=-1, random_state=0).fit(rows, labels)
    plt.title("$x^2$ and text")
    plt.savefig("figure.png")
    return [
        len(set(KMeans(3, random_state=0).fit_predict(rows))),
        bool(forest.score(rows, labels) > 0.9),
        Path("figure.png").read_bytes()[1:4].decode(),
        str(pd.Timestamp("2020-01-01", tz="Europe/Paris").utcoffset()),
        Path(datasets, "linked.csv").read_text(),
    ]


def leave(paths):
    for path in paths:
        Path(path, "inner").mkdir(parents=True)
        Path(path, "inner/note").write_text("hidden input")
    return os.getuid()
