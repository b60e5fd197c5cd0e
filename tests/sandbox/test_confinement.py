"""Each promise of the sandbox, on files, servers and processes that the test sets up."""

import os
import signal
import socket
import subprocess
import sys
import textwrap

import psutil
import pytest

import treeschool_grader.labs
import treeschool_reference
from treeschool.model.cases import Case
from treeschool.model.compare import Equal
from treeschool.model.program import Program, Step
from treeschool.model.suite import NamedCheck, Suite
from treeschool.notebook.lab import LAB_FILE, PUBLIC
from treeschool.run.launcher import Launcher
from treeschool.run.runner import Runner
from treeschool_grader.errors import GraderError
from treeschool_grader.sandbox.client import Sandbox

confined = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")


@pytest.fixture(scope="module")
def box():
    sandbox = Sandbox(memory_mb=300)
    yield sandbox
    sandbox.close()


@pytest.fixture(scope="module")
def unconfined():
    return Sandbox(memory_mb=300, forking=False)


@pytest.fixture(params=["box", "unconfined"])
def either(request):
    return request.getfixturevalue(request.param)


def suite_of(cases, seconds):
    return Suite("answer", [], seconds, {"only": NamedCheck("only")}, cases, {})


def run(sandbox, body, *arguments, seconds=5):
    text = "def answer(*given):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    program = Program("answer", (Step("import os, socket, sys, time"), Step(text)))
    with Runner(sandbox) as runner:
        return runner.run(
            program, suite_of([Case("only", arguments, {}, Equal())], seconds)
        ).outcomes[0]


def refused(outcome):
    return (outcome.kind, outcome.cause) == ("obstacle", "PermissionError")


@confined
def test_this_machine_confines_whole(box):
    assert box.warning is None


def test_without_confinement_grading_works_and_says_what_is_missing(unconfined):
    assert run(unconfined, "return given[0] + 1", 2).value == 3
    assert "read and change your files" in unconfined.warning and "network" in unconfined.warning


@confined
@pytest.mark.parametrize(
    "body",
    [
        "open(given[0]).read()",
        "open(given[0], 'w')",
        "open(given[0] + '.new', 'w')",
        "os.remove(given[0])",
        "os.rename(given[0], 'mine')",
        "os.link(given[0], 'mine')",
        "os.symlink(given[0], 'mine')",
        "os.truncate(given[0], 0)",
        "os.chmod(given[0], 0)",
        "os.utime(given[0], (0, 0))",
        "os.listdir(os.path.dirname(given[0]))",
    ],
)
def test_the_instructors_files_are_out_of_reach(box, tmp_path, body):
    marks = tmp_path / "marks.txt"
    marks.write_text("private")
    before = marks.stat()
    assert refused(run(box, body, str(marks)))
    assert marks.stat() == before and list(tmp_path.iterdir()) == [marks]


@confined
@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("mode", [os.O_RDONLY, os.O_WRONLY, os.O_RDWR, 3])
def test_no_version_of_landlock_lets_a_file_be_emptied(tmp_path, monkeypatch, version, mode):
    (library := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(library)
    sandbox = Sandbox(landlock=version)
    for file in (library / "readable.py", tmp_path / "private.txt"):
        file.write_text("kept")
        assert refused(run(sandbox, "os.open(*given)", str(file), mode | os.O_TRUNC))
        assert file.read_text() == "kept"
    assert (
        run(sandbox, "return open(given[0]).read()", str(library / "readable.py")).value == "kept"
    )
    assert run(sandbox, "return [open('mine', 'w').write('x') for _ in 'ab']").value == [1, 1]
    assert sandbox.warning is None


@confined
def test_an_old_landlock_without_seccomp_is_warned_of():
    assert "empty" in Sandbox(landlock=2, seccomp=False).warning
    assert "empty" not in Sandbox(landlock=3, seccomp=False).warning
    assert "read and change your files" in Sandbox(landlock=0).warning


@pytest.mark.parametrize(
    "body",
    [
        "open(given[0], 'w')",
        "open(given[0]).read()",
        "os.remove(given[0])",
        "os.rename(given[0], 'mine')",
        "import shutil\nshutil.rmtree(os.path.dirname(given[0]))",
        "import sqlite3\nsqlite3.connect(given[0] + '.db')",
        "import sqlite3\nsqlite3.connect(f'file:{given[0]}.db?mode=rwc', uri=True)",
        "import subprocess\nsubprocess.run([sys.executable, '-V'])",
        "import multiprocessing\nmultiprocessing.Process().start()",
    ],
)
def test_without_confinement_an_accident_is_still_refused(unconfined, tmp_path, body):
    (notes := tmp_path / "notes.txt").write_text("kept")
    assert refused(run(unconfined, body, str(notes))) and notes.read_text() == "kept"
    assert list(tmp_path.iterdir()) == [notes]


@confined
@pytest.mark.parametrize(
    "body",
    [
        "import sqlite3\nsqlite3.connect(':memory:').execute('vacuum into ?', given)",
        pytest.param(
            "import xgboost\nxgboost.DMatrix([[1.0]]).save_binary(given[0])", marks=pytest.mark.slow
        ),
    ],
)
def test_a_students_own_check_lets_no_compiled_code_write_elsewhere(tmp_path, body):
    launcher = Launcher(restrict_writes=True)
    outcome = run(launcher, body, str(tmp_path / "made"))
    assert outcome.cause in ("OperationalError", "XGBoostError") and not list(tmp_path.iterdir())
    assert run(launcher, "return open('mine', 'w').write('x')").value == 1


@confined
def test_a_sandbox_that_cannot_read_a_library_says_so_at_its_start(tmp_path, monkeypatch):
    # No rule covers this folder, which is how a disk looks where rules grant nothing.
    (tmp_path / "xgboost").mkdir()
    (tmp_path / "xgboost" / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(GraderError, match="cannot use .*xgboost.*Linux disk"):
        Sandbox()


FORKED = "'treeschool_grader.sandbox.server' in sys.modules"


@confined
def test_on_linux_a_crash_does_not_end_confinement(box):
    assert run(box, f"return os.abort() if {FORKED} else 1").kind == "stopped"
    assert run(box, f"return {FORKED}").value is True


@confined
def test_later_labs_given_code_is_out_of_reach(box):
    assert refused(run(box, "open(given[0]).read()", str(PUBLIC / "02_growing_trees" / LAB_FILE)))


@confined
def test_a_replayed_cell_is_confined_as_an_answer_is(box, tmp_path):
    (marks := tmp_path / "marks.txt").write_text("private")
    steps = (Step(f"get_ipython().run_cell_magic('writefile', {str(marks)!r}, 'x')"),)
    with Runner(box) as runner:
        tried = runner.run(Program("answer", steps), suite_of([Case("only", (), {}, Equal())], 5))
    assert refused(tried.failed_steps[steps[0]]) and marks.read_text() == "private"


def test_hidden_cases_are_not_yet_there_while_public_ones_run(box):
    text = """def answer(word):
        import sys
        frame = sys._getframe(1)
        while frame.f_back and "job" not in frame.f_locals:
            frame = frame.f_back
        return repr(frame.f_locals["job"])"""
    cases = [
        Case(word, (word,), {}, Equal(), hidden=word == "secret") for word in ("open", "secret")
    ]
    with Runner(box) as runner:
        first, second = runner.run(Program("answer", (Step(text),)), suite_of(cases, 5)).outcomes
    assert "secret" not in first.value and "secret" in second.value


@pytest.mark.slow
def test_loading_a_library_is_not_charged_to_the_case(either):
    assert run(either, "import scipy\nreturn scipy.stats.entropy([1])", seconds=0.1).value == 0
    assert run(either, "import decimal\nwhile True: pass", seconds=0.1).kind == "timeout"


@confined
@pytest.mark.parametrize("package", [treeschool_reference, treeschool_grader.labs])
def test_the_reference_and_the_hidden_tests_are_out_of_reach(box, package):
    assert refused(run(box, "open(given[0]).read()", package.__file__))
    assert run(box, "__import__(given[0])", package.__name__).kind == "obstacle"
    assert run(box, "return given[0] in sys.modules", package.__name__).value is False


def test_libraries_can_be_imported(either):
    assert run(either, "import decimal, pandas\nreturn len(pandas.Series([1, 2]))").value == 2


def test_scratch_files_and_memory_do_not_reach_the_next_answer(either):
    leaving = "open('note', 'w').write('x')\nsys.left = 1\nreturn os.listdir()"
    assert run(either, leaving).value == ["note"]
    assert run(either, "return os.listdir(), hasattr(sys, 'left')").value == [[], False]


@confined
@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(box, tmp_path_factory, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as server:
        server.bind(str(tmp_path_factory.mktemp("s") / "s") if kind == "unix" else ("127.0.0.1", 0))
        server.setblocking(False)
        if kind != "udp":
            server.listen()
        body = "client = socket.socket(*given[:2])\nclient.connect(given[2])\nclient.send(b'x')"
        assert refused(run(box, body, int(family), int(style), server.getsockname()))
        with pytest.raises(BlockingIOError):
            server.recv(1) if kind == "udp" else server.accept()


@pytest.mark.parametrize("forking", [sys.platform == "linux", False])
def test_the_instructors_environment_is_not_passed_on(monkeypatch, forking):
    monkeypatch.setenv("MADE_UP_TOKEN", "secret")
    outcome = run(Sandbox(forking=forking), "return os.environ.get('MADE_UP_TOKEN', 'absent')")
    assert outcome.value == "absent"


@confined
@pytest.mark.parametrize(
    "body",
    [
        f"os.kill(given[0], {int(signal.SIGTERM)})",
        "open(f'/proc/{given[0]}/environ').read()",
        "os.setpriority(os.PRIO_PROCESS, given[0], 19)",
        "import resource\nresource.prlimit(given[0], resource.RLIMIT_CPU, (0, 0))",
    ],
)
def test_another_process_is_out_of_reach(box, body):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(run(box, body, bystander.pid))
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


@confined
@pytest.mark.parametrize("body", ["os.fork()", "os.execv(sys.executable, ['python', '-V'])"])
def test_no_program_can_be_started(box, body):
    assert refused(run(box, body))


def test_no_process_is_left_behind(either):
    body = """
        import threading
        threading.Thread(target=time.sleep, args=[1000]).start()
        return os.getpid()
    """
    assert not psutil.pid_exists(run(either, body).value)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True: pass", "never ends"),
        ("time.sleep(1000)", "never ends"),
        ("kept = [b'x' * 2**24 for _ in range(60)]\ntime.sleep(1000)", "emory"),
        ("return 'x' * 2**25", "limit of 16 MB"),
        ("open('big', 'wb').write(bytes(2**25))", "File too large"),
        ("for n in range(20): open(str(n), 'wb').write(bytes(2**23))\ntime.sleep(9)", "64 MB"),
        ("os._exit(3)", "ended Python"),
    ],
)
def test_each_limit_holds_and_is_named(either, body, says):
    outcome = run(either, body, seconds=0.3 if says == "never ends" else 20)
    assert outcome.kind != "value" and says in outcome.cause + outcome.detail
    assert run(either, "return 1").value == 1


def test_what_comes_back_is_never_unpickled(either, tmp_path):
    body = """
        class Trap:
            def __reduce__(self):
                return os.mkdir, given
        return Trap()
    """
    assert repr(run(either, body, str(tmp_path / "sprung")).value) == "<Trap>"
    assert not (tmp_path / "sprung").exists()


@confined
def test_noise_on_the_channel_is_the_answers_own_failure(box):
    body = """
        for descriptor in range(3, 12):
            try:
                os.write(descriptor, b'[[[not a result\\n')
            except OSError:
                pass
    """
    assert "not a result" in run(box, body).cause


def test_changing_an_argument_does_not_disturb_the_next_case(box):
    shared = [1]
    program = Program("answer", (Step("def answer(rows):\n    rows.append(2)\n    return rows"),))
    cases = [Case("only", (shared,), {}, Equal())] * 2
    with Runner(box) as runner:
        outcomes = runner.run(program, suite_of(cases, 5)).outcomes
    assert [outcome.value for outcome in outcomes] == [[1, 2], [1, 2]]


@confined
@pytest.mark.slow
def test_waiting_for_a_busy_processor_does_not_count():
    """The answer needs two thirds of its time, and gets a seventh of one processor."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(every)})
    spin = [sys.executable, "-c", "while True: pass"]
    sandbox = Sandbox()
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(6)]
    os.sched_setaffinity(0, every)
    try:
        body = "end = time.process_time() + 0.2\nwhile time.process_time() < end: pass\nreturn 1"
        assert run(sandbox, body, seconds=0.3).value == 1
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
