"""Runs pytest with nbval, whose one kernel is forked from this process and so has its imports.

Use it through `warm.run_module`. The slow tests run the lessons in kernels that start anew.
"""

import multiprocessing
import os
import sys

import pandas
import psutil
import pytest
from ipykernel.kernelapp import launch_new_instance
from jupyter_client.provisioning import local_provisioner


def _kernel(orders):
    command, folder, environment = orders.recv()
    os.chdir(folder)
    os.environ.update(environment, JPY_PARENT_PID=str(os.getppid()))
    # A student's notebook finds the toolkit, and none of the tests' modules.
    sys.path[:] = [each for each in sys.path if each != os.path.dirname(__file__)]
    # pandas chose 0 when it was imported, since it found no kernel then.
    pandas.set_option("display.max_columns", 20)
    launch_new_instance(["-f", command[command.index("-f") + 1]])


class _Started(psutil.Process):
    """What jupyter_client needs of a `Popen`."""

    stdin = stdout = stderr = None

    def poll(self):
        return None if self.is_running() and self.status() != psutil.STATUS_ZOMBIE else 0


def main():
    orders, sender = multiprocessing.Pipe(duplex=False)
    # Before pytest begins, since a copy of that would capture the kernel's warnings.
    if (pid := os.fork()) == 0:
        try:
            sender.close()
            _kernel(orders)
        finally:
            os._exit(0)
    os.setpgid(pid, pid)  # jupyter_client signals the kernel's whole group.

    def launch(command, cwd, env, **_):
        sender.send((command, cwd, env))
        return _Started(pid)

    local_provisioner.launch_kernel = launch
    return pytest.main()


if __name__ == "__main__":
    sys.exit(main())
