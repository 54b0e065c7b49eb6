"""`reviewlens broker`"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from reviewlens.broker.child import unwind_on_signals
from reviewlens.cli.options import options
from reviewlens.settings import CacheSettings, require_range, setting


@dataclass(frozen=True)
class BrokerSettings(CacheSettings):
    """Where the local broker listens and keeps its topics."""

    port: int = setting(9092, "Port on 127.0.0.1. With 0, a free one is chosen.")
    data_dir: Path | None = setting(None, "Folder for the topics. Default: a temporary one, removed at exit.")

    def __post_init__(self) -> None:
        require_range("port", self.port, 0, 65535)


@click.command("broker")
@options(settings=BrokerSettings)
def command(settings: BrokerSettings) -> None:
    """Run a one-node Apache Kafka on this machine, for trying and testing."""
    from reviewlens.broker.node import Broker

    unwind_on_signals()
    click.echo("Starting Kafka. The first start downloads about 45 MB.", err=True)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = settings.data_dir or Path(stack.enter_context(TemporaryDirectory(prefix="reviewlens-")))
        broker = stack.enter_context(Broker(folder, settings.cache_dir, settings.port))
        if settings.data_dir:
            stack.callback(broker.stop)
        click.echo(f"Kafka is ready on {broker.address}. Stop it with Ctrl-C.")
        broker.wait()
