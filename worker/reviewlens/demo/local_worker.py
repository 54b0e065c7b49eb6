"""A real `reviewlens worker`, as a child process."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from http.client import HTTPConnection
from pathlib import Path

from reviewlens.broker.child import Child
from reviewlens.broker.node import HOST, free_port
from reviewlens.errors import ReviewlensError
from reviewlens.settings import ExplainSettings

DRAIN_SECONDS = 300


class LocalWorker:
    """It waits for Kafka at `address`, so the two can start together."""

    def __init__(self, address: str, folder: Path, settings: ExplainSettings) -> None:
        self._port = free_port()
        own = {
            "bootstrap_servers": address,
            "connect_timeout_seconds": 3600,
            "http_port": self._port,
            "state_dir": folder / "state",
            "output_partitions": 1,
            "drain_seconds": DRAIN_SECONDS,
            "log_format": "text",
        }
        command = [sys.executable, "-P", "-m", "reviewlens", "worker", *_flags(asdict(settings) | own)]
        # Settings that are meant for a real cluster must not reach it.
        env = {name: value for name, value in os.environ.items() if not name.startswith("REVIEWLENS_")}
        self._child = Child(command, folder / "worker.log", env)

    def check(self) -> None:
        """Raise if it has ended."""
        if self._child.process.poll() is not None:
            raise self._failure()

    def wait_until_ready(self) -> None:
        while not self._ready():
            self.check()
            time.sleep(0.1)

    def finish(self) -> None:
        """Stop it gracefully, at which it publishes its last totals."""
        self._child.stop(DRAIN_SECONDS)
        if self._child.process.returncode:
            raise self._failure()

    def close(self) -> None:
        self._child.stop()

    def _ready(self) -> bool:
        try:
            with closing(HTTPConnection(HOST, self._port, timeout=5)) as connection:
                connection.request("GET", "/readyz")
                return connection.getresponse().status == 200
        except OSError:
            return False

    def _failure(self) -> ReviewlensError:
        output, status = self._child.output(), self._child.process.returncode
        _, said, cause = output.rpartition("\nError: ")
        return ReviewlensError(
            cause.strip() if said else f"The worker ended with status {status}.\n{output[-2000:]}"
        )


def _flags(settings: dict[str, object]) -> Iterator[str]:
    for name, given in settings.items():
        flag = name.replace("_", "-")
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, bool):
                yield f"--{flag}" if value else f"--no-{flag}"
            elif value is not None:
                yield f"--{flag}={value}"
