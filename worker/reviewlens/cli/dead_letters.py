"""`reviewlens dead-letters`"""

from collections import Counter

import click
import msgspec

from reviewlens.cli.options import options
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.dead_letters import REASONS
from reviewlens.stream.topics import TopicSettings

PREVIEW_BYTES = 200


@click.command("dead-letters")
@click.argument("action", type=click.Choice(["list", "count", "resend"]), default="list")
@click.option("--reason", type=click.Choice(REASONS), multiple=True, help="Only these. It can be repeated.")
@options(kafka=KafkaSettings, topics=TopicSettings)
def command(action: str, reason: tuple[str, ...], kafka: KafkaSettings, topics: TopicSettings) -> None:
    """List the records that could not be explained, count them by reason, or send them again."""
    from reviewlens.stream.resend import read_dead_letters, resend

    if action == "resend":
        sent, left = resend(kafka, topics, reason)
        click.echo(
            f"Sent {sent:,} again." + (f" Left {left:,} that are too large." if left else ""), err=True
        )
    elif action == "count":
        counts = Counter(letter.reason for letter in read_dead_letters(kafka, topics, reason))
        for name, count in [*counts.most_common(), ("total", counts.total())]:
            click.echo(f"{name}\t{count}")
    else:
        for letter in read_dead_letters(kafka, topics, reason):
            preview = letter.value and letter.value[:PREVIEW_BYTES].decode(errors="replace")
            click.echo(msgspec.json.encode({**vars(letter), "preview": preview or None}))
