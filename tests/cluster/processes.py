"""Commands run as a user runs them."""

import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psutil

from reviewlens.broker.child import Child
from reviewlens.broker.node import HOST, free_port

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


def get(port, path):
    """The status and the body, or (0, "") while nothing listens."""
    try:
        with closing(HTTPConnection(HOST, port, timeout=60)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()
    except ConnectionError:
        return 0, ""


@contextmanager
def running_worker(folder, *arguments, env=None):
    """A worker with the small Korean model, once it is ready. Its HTTP port is `.port`."""
    port = free_port()
    own = ["--model", "ko-dnn", "--threads", 1, "--http-port", port, "--state-dir", folder]
    own += ["--output-partitions", 3, "--flush-interval-seconds", 0.2]
    worker = Child([*REVIEWLENS, "worker", *map(str, [*own, *arguments])], folder / "worker.log", env)
    worker.port = port
    try:
        eventually(lambda: get(port, "/readyz")[0] == 200 or worker.process.poll() is not None)
        assert worker.process.poll() is None, worker.output()
        yield worker
    finally:
        worker.stop()
