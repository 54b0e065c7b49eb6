"""`reviewlens worker`"""

from typing import Any

import click

from reviewlens.cli.options import options
from reviewlens.records import FieldSettings
from reviewlens.settings import ExplainSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.logs import LogSettings, configure_logs
from reviewlens.stream.settings import WorkerSettings
from reviewlens.stream.topics import TopicSettings


@click.command("worker")
@options(
    kafka=KafkaSettings,
    topics=TopicSettings,
    fields=FieldSettings,
    explain=ExplainSettings,
    settings=WorkerSettings,
    logs=LogSettings,
)
def command(logs: LogSettings, **job: Any) -> None:
    """Explain the reviews on a topic, and keep keyword totals."""
    configure_logs(logs)
    from reviewlens.stream.app import run
    from reviewlens.stream.worker import Job, Worker

    run(Worker(Job(**job)))
