"""One Kafka node, both broker and controller, that listens on loopback only."""

import base64
import json
import socket
import time
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from reviewlens.broker.child import Child
from reviewlens.broker.jars import BrokerError, java_command

HOST = "127.0.0.1"
START_SECONDS = 180
STARTED = "Kafka Server started"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


class Broker:
    """Kafka with its data under `data_dir`. It can be started again, and it ends with this process."""

    def __init__(
        self,
        data_dir: Path,
        cache_dir: Path,
        port: int | None = None,
        properties: Mapping[str, object] | None = None,
    ) -> None:
        self.port = port or free_port()
        self.address = f"{HOST}:{self.port}"
        self.controller_port = free_port()
        self.properties = dict(properties or {})
        self._folder = data_dir.absolute()
        self._cache_dir = cache_dir
        self._running = ExitStack()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        """Return once it serves clients."""
        try:
            self._claim()
            java = java_command(self._cache_dir)
            config = self._write_config()
            if not (self._folder / "data" / "meta.properties").exists():
                self._format(java, config)
            self._launch([*java, "-Dorg.slf4j.simpleLogger.log.kafka.server=info", "kafka.Kafka", config])
            deadline = time.monotonic() + START_SECONDS
            while STARTED not in self._child.output():
                if self._child.process.poll() is not None or time.monotonic() > deadline:
                    raise self._failure("did not start")
                time.sleep(0.05)
        except BaseException:
            self.kill()
            raise

    def wait(self) -> None:
        """Block while it runs. Kafka does not end by itself unless it fails."""
        self._child.process.wait()
        raise self._failure("ended")

    def stop(self) -> None:
        """Shut down cleanly, so that the next start need not recover the data."""
        with self._running:
            self._child.stop(grace_seconds=30)

    def kill(self) -> None:
        self._running.close()

    def _claim(self) -> None:
        try:
            socket.create_server((HOST, self.port)).close()
        except OSError as error:
            raise BrokerError(f"Port {self.port} is not free. Pass another --port.") from error
        try:
            self._running.enter_context(FileLock(self._folder / "broker.lock", timeout=0, thread_local=False))
        except Timeout as error:
            raise BrokerError(f"Another broker is using {self._folder}. Pass another --data-dir.") from error
        except OSError as error:
            raise BrokerError(f"Cannot keep data in {self._folder}: {error.strerror}.") from error

    def _write_config(self) -> str:
        controller = f"{HOST}:{self.controller_port}"
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://{controller}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": self._folder / "data",
            "num.partitions": 4,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 16 << 20,
            "num.network.threads": 2,
            "num.io.threads": 4,
            # After a kill, the controller refuses the node until its old session has run out.
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 500,
            **self.properties,
        }
        config = self._folder / "server.properties"
        # A properties file escapes backslashes and non-ASCII characters as JSON does.
        config.write_text("".join(f"{key}={json.dumps(str(v))[1:-1]}\n" for key, v in properties.items()))
        return str(config)

    def _format(self, java: list[str], config: str) -> None:
        cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        self._launch([*java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", config])
        if self._child.process.wait():
            raise self._failure("could not format its data folder")
        self._child.stop()

    def _launch(self, command: list[str]) -> None:
        self._child = Child(command, self._folder / "kafka.log")
        self._running.callback(self._child.stop)

    def _failure(self, what: str) -> BrokerError:
        lines = [
            line for line in self._child.output().splitlines() if " INFO " not in line and line[:1] != "\t"
        ]
        return BrokerError("\n".join([f"Kafka {what}. Its last complaints:", *lines[-8:]]))
