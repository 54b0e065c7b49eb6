"""Commands run as a user runs them."""

import subprocess
import sys
import time

import psutil

REVIEWLENS = [sys.executable, "-m", "reviewlens"]


def run(*arguments, **options):
    command = [*REVIEWLENS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def eventually(check, seconds=240):
    """The first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


def ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
