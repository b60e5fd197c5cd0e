"""start.py: what each command installs, and from where."""

import json
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

import pytest
import start
from packaging.requirements import Requirement

from end_to_end.jupyter import serving
from support import FIRST, LABS, ROOT, hand_in


def names(command):
    return {Requirement(line).name for line in start.requirements(command)}


def test_each_command_asks_for_its_own_part():
    assert {"numpy", "typer"} <= names("demo") < names("lab") < names("setup")
    assert {"jupyterlab", "scikit-learn", "pandas"} <= names("lab") - names("demo")
    assert {"nbgrader", "pytest", "ruff"} <= names("setup") - names("lab")


def test_libraries_are_compiled_without_their_tests(tmp_path, monkeypatch):
    monkeypatch.setattr(start, "PYTHON", sys.executable)
    hand_in(tmp_path / "tests/site-packages/made_up", {"core.py": "", "tests/test_core.py": ""})
    start.compile_libraries(tmp_path)
    assert [path.name.partition(".")[0] for path in tmp_path.rglob("*.pyc")] == ["core"]


@pytest.mark.slow
def test_the_demo_runs_without_what_it_omits(tmp_path):
    modules = {"scikit-learn": "sklearn", "xgboost-cpu": "xgboost"}
    omitted = {modules.get(name, name) for name in names("setup") - names("demo")} | {"scipy"}
    stubs = tmp_path / "site-packages"
    hand_in(stubs, {f"{name}.py": "raise ModuleNotFoundError('Omitted')" for name in omitted})
    path = os.pathsep.join([str(stubs), *sys.path])
    command = [sys.executable, "-m", "treeschool_grader"]
    options = {"env": os.environ | {"PYTHONPATH": path, "TMPDIR": str(tmp_path)}, "text": True}
    assert "10 / 10" in subprocess.check_output([*command, "demo"], **options)
    build = subprocess.run([*command, "build", "--check"], cwd=ROOT, capture_output=True, **options)
    assert build.returncode == 1 and "start.py setup" in build.stderr


@pytest.fixture
def mirror(tmp_path):
    """An index on this machine, with one made-up package. It yields its address."""
    (folder := tmp_path / "index" / "made-up").mkdir(parents=True)
    with zipfile.ZipFile(folder / "made_up-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("made_up.py", "")
        wheel.writestr(
            "made_up-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: made-up\nVersion: 1"
        )
        wheel.writestr("made_up-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("made_up-1.dist-info/RECORD", "")
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("file", "variables"),
    [
        ("[global]\nindex-url = {mirror}", {}),
        ("[install]\nindex-url = {mirror}\n[global]\nindex-url = {mirror}/empty", {}),
        ("[install]\nindex-url = {mirror}/empty", {"PIP_INDEX_URL": "{mirror}"}),
        (
            "[global]\nindex-url = {mirror}/empty\nextra-index-url =\n  {mirror}/none\n  {mirror}",
            {},
        ),
        ("[global]\nno-index = true\nfind-links = {mirror}/made-up/", {}),
    ],
)
@pytest.mark.slow
def test_uv_installs_from_pips_mirror(tmp_path, monkeypatch, mirror, file, variables):
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "pip.conf").write_text(file.format(mirror=mirror))
    settings = {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf"), "UV_NO_CACHE": "1"}
    for name, value in (variables | settings).items():
        monkeypatch.setenv(name, value.format(mirror=mirror))
    monkeypatch.setattr(start, "PYTHON", sys.executable)
    monkeypatch.setattr(start, "PIP", [sys.executable, *start.PIP[1:]])
    assert start.run_uv([["--target", str(tmp_path / "installed"), "made-up"]])
    assert (tmp_path / "installed" / "made_up.py").exists()


@pytest.mark.slow
def test_a_new_clone_starts_the_demo_by_pip_and_then_a_lab_by_uv(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run(["git", "clone", "-q", ROOT, clone := tmp_path / "my clone"], check=True)
    command = [sys.executable, clone / "start.py"]
    without_uv = os.environ | {"UV_OFFLINE": "1", "UV_NO_CACHE": "1", "TMPDIR": str(tmp_path)}
    printed = subprocess.check_output([*command, "demo"], env=without_uv, text=True)
    assert "Trying pip" in printed and "10 / 10" in printed
    assert "Installing" not in subprocess.check_output(
        [*command, "demo"], env=without_uv, text=True
    )
    with serving([*command, "lab"], tmp_path) as address:
        listing = json.load(urlopen(f"{address}/api/contents?token=made-up"))
    assert sorted(entry["name"] for entry in listing["content"]) == LABS
    execute = [clone / ".venv/bin/python", "-m", "jupyter", "execute"]
    subprocess.run([*execute, clone / "solutions" / FIRST / f"{FIRST}.ipynb"], check=True)
    assert not list(clone.glob(".venv/lib/*/site-packages/nbgrader"))
