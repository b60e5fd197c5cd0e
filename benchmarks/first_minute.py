"""`make demo` and `make lab` in new clones with empty caches. For Linux.

    python benchmarks/first_minute.py [demo] [lab]

The demo is timed to its end, and the lab until JupyterLab accepts a connection.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


def measure(target: str, folder: Path) -> tuple[float, float]:
    """Return the seconds of wall and of CPU."""
    clone = folder / "clone"
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"ServerApp": {"ip": "127.0.0.1", "port": port}, "LabApp": {"open_browser": False}}
    (folder / "jupyter_server_config.json").write_text(json.dumps(settings))
    environment = {name: value for name, value in os.environ.items() if name[:6] != "PYTHON"}
    for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "JUPYTER_DATA_DIR"):
        environment[name] = str(folder / name)
    environment |= dict.fromkeys(["JUPYTER_CONFIG_DIR", "TMPDIR"], str(folder))
    python = Path(sys.base_prefix, "bin", "python3")

    def is_listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    started, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with (folder / "log").open("w") as log:
        command = ["make", target, f"PYTHON={python}"]
        make = psutil.Popen(command, cwd=clone, env=environment, stdout=log, stderr=log)
    while make.poll() is None and not is_listening():
        time.sleep(0.1)
    wall = time.perf_counter() - started
    if make.returncode is None:
        family = [make, *make.children(recursive=True)]
        cpu = sum(sum(process.cpu_times()[:4]) for process in family)
        for process in family:
            process.kill()
        make.wait()
        return wall, cpu
    if make.returncode or target == "lab":
        sys.exit((folder / "log").read_text()[-2000:])
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("targets", nargs="*", default=["demo", "lab"])
    options = parser.parse_args()
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            wall, cpu = measure(target, Path(folder))
        print(f"make {target}: {wall:.1f} s wall, {cpu:.1f} s CPU", flush=True)


if __name__ == "__main__":
    main()
