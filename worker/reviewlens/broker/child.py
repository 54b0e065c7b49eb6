"""A child process that cannot outlive its parent."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

# However the parent ends, the system closes its end of the pipe, and the read returns. 9 is SIGKILL.
WATCHDOG = "import os, sys\nif pid := sys.stdin.read(): os.kill(int(pid), 9)"


class Child:
    """Runs a command in a session of its own, so that Ctrl-C reaches only the parent, which stops it."""

    def __init__(self, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None) -> None:
        self._log = log
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", WATCHDOG],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._watchdog.stdin
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                start_new_session=True,
            )
        self._watchdog.stdin.write(b"%d" % self.process.pid)

    def stop(self, grace_seconds: float = 0) -> None:
        """Ask it to stop, and kill it once the grace has run out or the wait is interrupted."""
        try:
            if grace_seconds:
                self.process.terminate()
                self.process.wait(grace_seconds)
        except subprocess.TimeoutExpired:
            pass
        finally:
            self.process.kill()
            with self._watchdog:
                self._watchdog.kill()
            self.process.wait()

    def output(self) -> str:
        """What it has written so far."""
        return self._log.read_text("utf-8", errors="replace")
