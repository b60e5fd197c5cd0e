"""A Jupyter server of the test's own, on loopback, that fetches nothing."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager, suppress

import psutil

from support import free_port, hand_in, wait_until


@contextmanager
def serving(command, folder):
    port, home = free_port(), folder / ".jupyter"
    settings = {
        "ServerApp": {"ip": "127.0.0.1", "port": port, "allow_root": True, "open_browser": False},
        "IdentityProvider": {"token": "made-up"},
        "LabApp": {
            "open_browser": False,
            "news_url": None,
            "extension_manager": "readonly",
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    }
    notebook_6 = {"NotebookApp": settings["ServerApp"] | settings["IdentityProvider"]}
    hand_in(home, {"jupyter_server_config.json": json.dumps(settings)})
    hand_in(home, {"jupyter_notebook_config.json": json.dumps(notebook_6)})
    environment = os.environ | dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"), str(home))

    def listening():
        assert server.poll() is None, "the server ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL) as server:
        try:
            wait_until(listening)
            yield f"http://127.0.0.1:{port}"
        finally:
            with suppress(psutil.Error):
                for process in psutil.Process(server.pid).children(recursive=True):
                    process.kill()
            server.kill()
