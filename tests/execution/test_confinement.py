"""Real servers and runners, as root and as an ordinary user, against canaries and listeners set up here."""

import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
from installs import CHECKOUT, VERSION, environment, needs_root, python_for_anyone

from grader.execution.confinement import grants, landlock, seccomp, syscalls
from grader.model.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement is for Linux")

ORDINARY = 54321
ACTIONS = Path(__file__).with_name("confined_actions.py").read_text("utf-8")
EVERYDAY = ["signal", "thread", "copied", "sqlite", "0.25", "image/png"]
PRELUDE = """
import json, os, sys
from pathlib import Path
from grader.model.errors import InputError
from grader.execution.probe import run_trusted, verify_confinement
from grader.execution.launch.server import Server

root, actions = Path(sys.argv[1]), sys.argv[2]
datasets = root / "course/datasets"
secrets = [root / name for name in ("course/solutions", "course/.git", "submissions", "out")]

def start():
    return Server(readable=[datasets], secrets=secrets, confined=True)

def inside(server, call, forbid=()):
    code = f"(exec({actions!r}, names := {{}}), eval({call!r}, names))[1]"
    return run_trusted(server, "builtins", "eval", code, {}, forbid=forbid)

def refusal():
    try:
        with start() as server:
            verify_confinement(server, secrets)
    except InputError as error:
        return str(error)

def answer(value):
    print(json.dumps(value))
"""


@pytest.fixture
def root():
    """A course and a class, outside pytest's own folder, which is closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        for file in ("course/solutions/canary.txt", "submissions/other/canary.txt", "out/grades.csv"):
            (root / file).parent.mkdir(parents=True)
            (root / file).write_text("canary")
        (root / "course/datasets").mkdir()
        (root / "course/datasets/table.csv").write_text("a\n1\n")
        (root / "elsewhere.csv").write_text("linked")
        (root / "course/datasets/linked.csv").symlink_to(root / "elsewhere.csv")
        for path in (root, *root.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        yield root


def close_secrets(root):
    for name in ("course/solutions", "submissions", "out"):
        (root / name).chmod(0o750)


def run(root, code, *, fallback=False, ordinary=False, install=None, python=None):
    if fallback and not ordinary:
        needs_root()
    if not fallback and not landlock.version():
        pytest.skip("this kernel has no Landlock")
    identity = {}
    if ordinary and os.geteuid() == 0:
        identity = {"user": ORDINARY, "group": ORDINARY, "extra_groups": []}
        if not python:
            python, install = python_for_anyone(), install or "editable"
    python = python or sys.executable
    if install:
        python = environment(root / "course/.venv", install, python)
    for path in (root, *root.rglob("*")) if identity else ():
        os.lchown(path, ORDINARY, ORDINARY)
    variables = {"HOME": str(root), "PASSWORD": "canary"} | (
        {"FAIRMARK_NO_LANDLOCK": "1"} if fallback else {}
    )
    command = [python, "-P", "-c", PRELUDE + code, root, ACTIONS]
    done = subprocess.run(command, env=variables, cwd=root, capture_output=True, text=True, **identity)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def listeners(root):
    """Yield the addresses of three sockets, and afterwards see that nothing reached them."""
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.create_server(str(root / "socket"), family=socket.AF_UNIX))
        (root / "socket").chmod(0o777)
        yield str(root), tcp.getsockname()[1], udp.getsockname()[1], unix.getsockname()
        assert select.select([tcp, udp, unix], [], [], 0)[0] == []


def untouched(root):
    table = root / "course/datasets/table.csv"
    status = table.stat()
    assert (table.read_text(), status.st_mode & 0o777) == ("a\n1\n", 0o644)
    assert status.st_mtime > 0
    assert (root / "out/grades.csv").read_text() == "canary"


@pytest.mark.parametrize("install", ["editable", "wheel"])
@pytest.mark.parametrize("who", ["root", "ordinary user", "root without Landlock"])
def test_a_runner_can_work_and_do_nothing_else(root, listeners, who, install):
    if who == "root":
        needs_root()
    fallback = who == "root without Landlock"
    if fallback:
        close_secrets(root)
    code = f"""
with start() as server:
    verify_confinement(server, secrets)
    calls = [{f"forbidden{listeners}"!r}, "everyday()", "dict(os.environ)"]
    answer([inside(server, call) for call in calls])
"""
    allowed, worked, variables = run(
        root, code, fallback=fallback, ordinary=who == "ordinary user", install=install
    )
    assert allowed == []
    assert worked == EVERYDAY
    assert "PASSWORD" not in variables
    untouched(root)


@pytest.mark.parametrize("abi", [1, 2, 3, 4, 6])
def test_older_versions_of_landlock_confine_as_well(root, listeners, abi):
    if landlock.version() < abi:
        pytest.skip(f"this kernel's Landlock is older than version {abi}")
    code = f"""
import tempfile
from grader.execution.confinement import Confinement, landlock
landlock.version = lambda: {abi}
tempfile.tempdir = tempfile.mkdtemp(dir=root)
os.chdir(tempfile.tempdir)
Confinement([datasets], secrets).enter(Path.cwd())
exec(actions)
answer([forbidden{listeners}, everyday()])
"""
    assert run(root, code) == [[], EVERYDAY]
    untouched(root)


def test_the_attempts_would_succeed_without_confinement(root):
    code = """
from grader.execution import probe
with Server(confined=False) as server:
    answer(run_trusted(server, probe.__name__, "attempt", {"solutions": [str(secrets[0])]}))
"""
    escapes, exposed, missing = run(root, code)
    assert {"start a process", "open a socket", "signal the grader"} <= set(escapes)
    assert (exposed, missing) == (["solutions"], [])


@pytest.mark.parametrize("fallback", [False, True])
def test_libraries_and_linked_data_sets_work(root, fallback):
    code = """
with start() as server:
    answer(inside(server, f"data_science({str(datasets)!r})"))
"""
    assert run(root, code, fallback=fallback) == [3, True, "PNG", "1:00:00", "linked"]


@pytest.mark.parametrize("fallback", [False, True])
def test_a_light_runner_has_not_loaded_the_scratch_libraries_and_cannot_read_them(root, fallback):
    if fallback and subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("root may not mount here")
    files = [find_spec(name).origin for name in ("numpy", "scipy", "sklearn")]
    look = f"[[succeeds(Path(file).read_bytes) for file in {files}], 'scipy' in sys.modules, everyday()]"
    code = f"""
from grader.model.declaration import SCRATCH_LIBRARIES
with start() as server:
    server.preload(["scipy", "numpy"])
    answer([inside(server, {look!r}, forbid) for forbid in (SCRATCH_LIBRARIES, ())])
"""
    light, full = run(root, code, fallback=fallback)
    assert light == [[True, False, False], False, EVERYDAY]
    assert full == [[True, True, True], True, EVERYDAY]


def test_an_editable_install_does_not_open_its_checkout(root):
    reads = [CHECKOUT / "grader/model/limits.py", CHECKOUT / "pyproject.toml"]
    call = f"[succeeds(Path(name).read_bytes) for name in {list(map(str, reads))}]"
    assert run(root, f"answer(inside(start(), {call!r}))", install="editable") == [True, False]


@pytest.mark.parametrize("ordinary", [False, True])
def test_libraries_in_the_user_s_own_folder_and_editable_ones_can_be_imported(root, ordinary):
    packages = root / f".local/lib/python{VERSION}/site-packages"
    files = {
        packages / "own.py": "",
        packages / "toolbox.pth": str(root / "course"),
        packages / "toolbox-1.dist-info/direct_url.json": '{"dir_info": {"editable": true}}',
        packages / "toolbox-1.dist-info/top_level.txt": "toolbox\nsolutions",
        root / "course/toolbox/__init__.py": "",
        root / "course/toolbox/part.py": "",
        root / "course/solutions/__init__.py": "",
        root / "course/solutions/secret.py": "",
        root / "course/notes.py": "",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    python = environment(
        root / "course/.venv", "editable", python_for_anyone() if ordinary else sys.executable
    )
    settings = python.parent.with_name("pyvenv.cfg")
    settings.write_text(settings.read_text().replace("site-packages = false", "site-packages = true"))
    code = """
with start() as server:
    inside(server, "1")
    (root / "course/new.txt").touch()  # Python lists a folder again once it has changed
    answer(inside(server, "[imports(name) for name in ('own', 'toolbox.part', 'solutions.secret', 'notes')]"))
"""
    assert run(root, code, ordinary=ordinary, python=python) == [True, True, False, False]


def test_one_runner_cannot_read_the_scratch_folder_of_another(root):
    code = """
from grader.execution.launch.session import Session
with start() as server, Session(server, datasets) as other:
    (other.folder / "work.py").write_text("")
    answer(inside(server, f"succeeds(Path({str(other.folder / 'work.py')!r}).read_bytes)"))
"""
    assert run(root, code) is False
    assert run(root, code, fallback=True) is False


def test_without_landlock_a_runner_leaves_nothing_for_the_next(root):
    shared = [folder for folder in ("/tmp", "/var/tmp", "/dev/shm") if Path(folder).is_dir()]
    notes = [f"{folder}/{root.name}-note" for folder in shared]
    code = f"""
with start() as server:
    answer([inside(server, {f"leave({notes})"!r}) for _ in range(2)])
"""
    first, second = run(root, code, fallback=True)
    assert 0 != first != second
    assert not any(map(os.path.lexists, notes))


def test_without_landlock_data_sets_in_a_closed_home_are_read_from_a_copy(root):
    root.chmod(0o700)
    code = """
import tempfile
from grader.execution.confinement import Confinement
os.environ["FAIRMARK_DATASETS"] = str(datasets)
confinement = Confinement([datasets], secrets)
if os.fork() == 0:
    confinement.enter(Path(tempfile.mkdtemp(dir=root)))
    folder = os.environ["FAIRMARK_DATASETS"]
    answer([Path(folder, "table.csv").read_text(), os.path.exists(f"{folder}/../solutions")])
    sys.stdout.flush()
    os._exit(0)
os.wait()
"""
    assert run(root, code, fallback=True) == ["a\n1\n", False]


@pytest.mark.parametrize("fallback", [False, True])
def test_a_runner_dies_with_its_server(root, fallback):
    code = """
import ctypes, select
from grader.execution import protocol, wire
from grader.execution.launch.session import Session
with start() as server, Session(server, datasets) as session:
    sleeper = "open('asleep', 'w') and __import__('time').sleep(600)"
    session.send(protocol.RunTrusted("builtins", "eval", wire.encode((sleeper, {}))))
    while not (session.folder / "asleep").exists():
        session.process.exchange(session.outgoing, 0.01)
    runner = ctypes.CDLL(None).syscall(434, session.process.pid, 0)  # pidfd_open, which some Pythons lack
    server.close()
    session.alive = False
    answer(bool(select.select([runner], [], [], 30)[0]))
"""
    assert run(root, code, fallback=fallback) is True


def test_the_probe_names_open_secrets_and_its_advice_works(root):
    message = run(root, "answer(refusal())", fallback=True)
    assert all(str(root / name) in message for name in ("course/solutions", "submissions", "out"))
    subprocess.run(message.splitlines()[-1], shell=True, check=True)
    assert run(root, "answer(refusal())", fallback=True) is None


def test_the_probe_finds_a_file_in_a_folder_that_cannot_be_listed(root):
    close_secrets(root)
    (root / "course/solutions").chmod(0o711)
    assert f"chmod o-rwx {root / 'course/solutions'}" in run(root, "answer(refusal())", fallback=True)


def test_the_probe_finds_the_way_from_a_python_in_a_course_in_a_closed_home(root):
    close_secrets(root)
    (root / "course/solutions").chmod(0o755)
    root.chmod(0o700)
    message = run(root, "answer(refusal())", fallback=True, install="wheel")
    assert message.endswith(f"chmod o-rwx {root / 'course/solutions'}")


def test_the_probe_names_a_library_that_runners_cannot_read(root):
    close_secrets(root)
    private = root / "private/site-packages"
    private.mkdir(parents=True)
    private.chmod(0o700)
    code = f"os.environ['PYTHONPATH'] = {str(private)!r}\nanswer(refusal())"
    assert f"could not use {private}" in run(root, code, fallback=True)


def test_without_landlock_a_secret_made_after_the_probe_is_closed(root):
    close_secrets(root)
    assert run(root, "answer(refusal()); secrets[1].mkdir()", fallback=True) is None
    assert (root / "course/.git").stat().st_mode & 0o007 == 0


def test_an_ordinary_user_without_landlock_is_sent_to_a_container(root):
    message = run(root, "answer(refusal())", fallback=True, ordinary=True)
    assert "no Landlock" in message
    assert "grade batch --container" in message


def test_a_link_from_the_data_sets_to_a_solution_is_refused(root):
    (root / "course/datasets/oops.csv").symlink_to(root / "course/solutions/canary.txt")
    assert str(root / "course/solutions") in run(root, "answer(refusal())")


@pytest.mark.parametrize("secret", ["data", "data/out", ".", "link/out"])
def test_a_grant_may_not_equal_contain_or_lie_in_a_secret(tmp_path, secret):
    (tmp_path / "data").mkdir()
    (tmp_path / "link").symlink_to("data")
    granted = grants.outermost([tmp_path / "data"])
    grants.refuse_overlap(granted, [tmp_path / "database"])
    with pytest.raises(InputError, match="must be able to read"):
        grants.refuse_overlap(granted, [tmp_path / secret])


def verdict(machine, number, *arguments, convention=None):
    """Run the filter as the kernel would, so that the other architecture's is tested too."""
    convention = convention or seccomp.MACHINES[machine][1]
    data = struct.pack("<IIQ6Q", number, convention, 0, *arguments, *[0] * (6 - len(arguments)))
    program, step, value = list(struct.iter_unpack("HBBI", seccomp.assemble(machine))), 0, 0
    while True:
        code, if_equal, otherwise, operand = program[step]
        step += 1
        if code == 0x06:
            return {0x7FFF0000: "allow", 0x80000000: "kill", 0x50000: "feign"}.get(operand, "refuse")
        if code == 0x15:
            step += if_equal if value == operand else otherwise
        else:
            value = value & operand if code == 0x54 else struct.unpack_from("<I", data, operand)[0]


@pytest.mark.parametrize("machine", seccomp.MACHINES)
def test_the_filter_allows_only_what_is_listed(machine):
    column = seccomp.MACHINES[machine][0]
    expected = {pair[column]: "allow" for pair in syscalls.ALLOWED.values()}
    expected |= {pair[column]: "feign" for pair in syscalls.FEIGNED.values()}
    conditional = {name: pair[column] for name, pair in syscalls.CONDITIONAL.items()}
    for number in {*range(500), 0x40000000 + 41} - {*conditional.values()}:
        assert verdict(machine, number) == expected.get(number, "refuse"), number
    assert verdict(machine, 0, convention=0x40000003) == "kill"
    assert verdict(machine, conditional["clone"], 0x3D0F00) == "allow"  # as pthread_create calls it
    assert verdict(machine, conditional["clone"], signal.SIGCHLD) == "refuse"
    assert verdict(machine, conditional["prlimit64"], 0, 9, 0, 1) == "allow"
    assert verdict(machine, conditional["prlimit64"], 0, 9, 1 << 32) == "refuse"
