"""`reviewlens backfill`"""

from dataclasses import replace
from typing import Any

import click

from reviewlens.cli.options import options
from reviewlens.errors import SettingsError
from reviewlens.records import FieldSettings
from reviewlens.settings import ExplainSettings
from reviewlens.stream.backfill_range import BackfillSettings, BackfillWorkerSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.logs import LogSettings, configure_logs
from reviewlens.stream.topics import TopicSettings


@click.command("backfill")
@options(
    backfill=BackfillSettings,
    kafka=KafkaSettings,
    topics=TopicSettings,
    fields=FieldSettings,
    explain=ExplainSettings,
    settings=BackfillWorkerSettings,
    logs=LogSettings,
)
def command(backfill: BackfillSettings, topics: TopicSettings, logs: LogSettings, **job: Any) -> None:
    """Replay the input topic, or a range of it, into topics of their own.

    Here --output-prefix defaults to INPUT.backfill. Run the same command again to resume, or in several
    processes to share the work. It exits 0 only when the results and the totals are complete.
    """
    if topics.output_prefix == topics.input_topic:
        raise SettingsError("A backfill needs an --output-prefix of its own, not the live worker's.")
    topics = replace(topics, output_prefix=topics.output_prefix or f"{topics.input_topic}.backfill")
    configure_logs(logs)
    from reviewlens.stream.app import run
    from reviewlens.stream.backfill import Backfill
    from reviewlens.stream.worker import Job, Worker

    run(Worker(Job(topics=topics, **job), Backfill(backfill, topics.input_topic)))
