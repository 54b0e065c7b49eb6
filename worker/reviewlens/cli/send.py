"""`reviewlens send`"""

from pathlib import Path

import click

from reviewlens.cli.options import options
from reviewlens.cli.reading import file_argument, reading
from reviewlens.files import FileSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.topics import TopicSettings


@click.command("send")
@file_argument
@options(kafka=KafkaSettings, topics=TopicSettings, files=FileSettings)
def command(file: Path, kafka: KafkaSettings, topics: TopicSettings, files: FileSettings) -> None:
    """Publish a file of reviews to the input topic, each under its id."""
    from reviewlens.stream.send import open_input, send_reviews

    topic = topics.input_topic
    with reading(file, files, "Sending", publishing=True) as reviews:
        if open_input(kafka, topic):
            click.echo(f"Created the topic {topic}.", err=True)
        click.echo(f"Sent {send_reviews(kafka, topic, reviews):,} reviews to {topic}.", err=True)
