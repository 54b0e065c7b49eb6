"""A child process that cannot outlive its parent."""

import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

# However the parent ends, the system closes its end of the pipe. The watchdog then kills its own group.
WATCHDOG = "import os; os.read(0, 1); os.killpg(os.getpid(), 9)"


def unwind_on_signals() -> None:
    """Treat a termination or a closed terminal like Ctrl-C, so that temporary folders are removed."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


class Child:
    """Runs a command in a watchdog's process group. Ctrl-C therefore reaches only the parent."""

    def __init__(self, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None) -> None:
        self._log = log
        watchdog = [sys.executable, "-I", "-S", "-c", WATCHDOG]
        self._watchdog = subprocess.Popen(watchdog, stdin=subprocess.PIPE, process_group=0)
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                process_group=self._watchdog.pid,
            )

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
