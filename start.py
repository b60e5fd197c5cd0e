"""Start Treeschool from a clone, on any system. It installs what is needed into .venv.

python start.py site        build the course as a website, and open it
python start.py lab [LAB]   open the course in JupyterLab
python start.py progress    see how far you have come
python start.py demo        grade a made-up class
python start.py setup       install everything, with the tools for the tests
"""

from __future__ import annotations

import ast
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
# uv does not read pip's settings, so these are passed on under uv's names.
UV_NAMES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}


def requirements(command: str) -> list[str]:
    """Return what a command needs: the project's dependencies, but for those that it omits."""
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    extras = project["optional-dependencies"]
    if command == "setup":
        return [*project["dependencies"], *extras["site"], *extras["dev"]]
    omitted = settings["tool"]["treeschool"]["omitted"][command]
    lines = [*project["dependencies"], *extras.get(command, [])]
    return [line for line in lines if re.split(r"[^\w.-]", line)[0] not in omitted]


def pip_settings() -> dict[str, str]:
    """Return the settings that `pip install` would use, from its files and the environment."""
    listing = subprocess.check_output([*PIP, "config", "list"], text=True, errors="replace")
    found = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=(.*)$", listing)
    found.sort(key=lambda setting: ["global", "install", ":env:"].index(setting[0]))
    return {name: " ".join(ast.literal_eval(value).split()) for _, name, value in found}


def run_uv(steps: list[list[str]]) -> bool:
    """Install from the same places as pip would, in much less time. Return whether it worked."""
    settings = pip_settings()
    environment = {UV_NAMES[name]: settings[name] for name in UV_NAMES if settings.get(name)}
    command = [PYTHON, "-m", "uv", "pip", "install", "--quiet", "--python", PYTHON]
    command += [
        "--index-strategy",
        "unsafe-best-match",
    ]  # Among several indexes, choose as pip does.
    command += [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    if settings.get("no-index", "no").lower() in ("1", "y", "yes", "t", "true", "on"):
        command.append("--no-index")
    return not any(
        subprocess.call([*command, *step], env=environment | dict(os.environ)) for step in steps
    )


def compile_libraries(folder: Path) -> None:
    """Store the libraries' bytecode, but not their tests'. The sandbox cannot store any itself."""
    options = ["-qq", "-j0", "-x", r"site-packages.*[/\\]tests[/\\]"]
    subprocess.call([PYTHON, "-W", "ignore", "-m", "compileall", *options, folder])


def install(command: str) -> None:
    """Bring .venv up to date for a command. Nothing is removed, so the commands add up."""
    stamp, project = VENV / f"installed-{command}", (ROOT / "pyproject.toml").read_bytes()
    # An editable install names its folder, so a clone that has moved needs a new one.
    wanted = os.fsencode(ROOT) + project
    stamps = (stamp, VENV / "installed-setup")
    if any(each.is_file() and each.read_bytes() == wanted for each in stamps):
        return
    print(f"Installing what `{command}` needs into {VENV}. This is done once.", flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(VENV, symlinks=os.name != "nt", with_pip=True)
    steps = [requirements(command), ["--no-deps", "--editable", str(ROOT)]]
    has_uv = subprocess.call([*PIP, "install", "--quiet", "uv"], stderr=subprocess.DEVNULL) == 0
    if not (has_uv and run_uv(steps)):
        print("uv could not install them. Trying pip, which is slower.", flush=True)
        for step in steps:
            subprocess.check_call([*PIP, "install", "--quiet", "--no-warn-conflicts", *step])
    if command == "setup":
        compile_libraries(VENV / "lib")
    stamp.write_bytes(wanted)


def as_typed() -> str:
    """Return the words that run this file from this terminal, which has no `treeschool`."""
    name = Path(sys.executable).name
    words = [name if shutil.which(name) == sys.executable else sys.executable, sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def main(arguments: list[str]) -> int | str:
    """Return an exit status, or an error's message."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python there is)
        return f"Treeschool needs Python 3.11 or newer, and this is {sys.version.split()[0]}."
    if not arguments or arguments[0] not in ("site", "lab", "progress", "demo", "setup"):
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        install("lab" if arguments[0] == "progress" else arguments[0])
    except (subprocess.CalledProcessError, OSError) as error:
        cause = error if isinstance(error, OSError) else "See the message above."
        return f"The install failed. {cause}\nRun this again, or first delete {VENV}."
    except KeyboardInterrupt:
        return "The install was stopped. Run this again to finish it."
    if arguments[0] == "setup":
        return 0
    # Ctrl-C reaches the command too, which decides whether to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    path = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
    environment = os.environ | {"PATH": path, "TREESCHOOL_STARTED_AS": as_typed()}
    command = [PYTHON, "-m", "treeschool_grader", *arguments]
    if arguments[0] == "site":
        command += ["site", "--learner", "--open"]
    return subprocess.call(command, cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
