"""Creates the topics that are missing, and refuses ones that would lose data."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource

from reviewlens.stream.connection import ClusterError
from reviewlens.stream.preflight import check_access, refusals
from reviewlens.stream.topics import TopicSettings

DAY_MS = 24 * 3600 * 1000
COMPACT = {
    "cleanup.policy": "compact",
    "max.message.bytes": str(8 << 20),
    "segment.ms": str(DAY_MS),
    # Longer than Kafka remembers a producer. Or it keeps emptied marker batches, which some clients fail on.
    "delete.retention.ms": str(7 * DAY_MS),
}


@dataclass(frozen=True)
class Shape:
    """What a topic can take."""

    partitions: int
    max_message_bytes: int


def provision(admin: KafkaAdminClient, topics: TopicSettings, partitions: int) -> dict[str, Shape]:
    """Make the output topics ready, and check all that a worker needs. The input may come later."""
    wanted = {
        # The lag keeps a result that a late, older version has displaced, until it has been restated.
        topics.results: COMPACT | {"min.compaction.lag.ms": str(DAY_MS)},
        topics.totals: COMPACT,
        topics.mentions: COMPACT,
        topics.dead_letters: COMPACT | {"cleanup.policy": "compact,delete", "retention.ms": str(30 * DAY_MS)},
    }
    create_missing(admin, wanted, partitions)
    groups = [topics.group("explain"), topics.group("stats")]
    with refusals("describe the topics"):
        inputs = [topics.input_topic] if partition_count(admin, topics.input_topic) is not None else []
        read = [*inputs, topics.mentions, topics.results]
        ids = [f"{group}.check" for group in groups]
        check_access(admin, read=read, write=topics.outputs, groups=groups, transactional_ids=ids)
        resources = [ConfigResource("topic", name) for name in wanted]
        configs = admin.describe_configs(resources, config_filter="all")["topic"]
        if hidden := [name for name in wanted if not configs.get(name)]:
            raise ClusterError(f"Grant DESCRIBE_CONFIGS on {', '.join(hidden)}.")
        if (policy := configs[topics.mentions]["cleanup.policy"]["value"]) != "compact":
            raise ClusterError(
                f"{topics.mentions} has cleanup.policy={policy}, so old reviews would drop out of the "
                "totals. Set it to compact."
            )
        return {
            name: Shape(partition_count(admin, name) or 0, int(configs[name]["max.message.bytes"]["value"]))
            for name in wanted
        }


def create_missing(
    admin: KafkaAdminClient, configs: Mapping[str, Mapping[str, str]], partitions: int
) -> None:
    """Create each topic that does not exist, at the cluster's replication. -1 takes its partition count."""
    for name, config in configs.items():
        with refusals(f"create the topic {name}"):
            if partition_count(admin, name) is None:
                with suppress(errors.TopicAlreadyExistsError):
                    admin.create_topics({name: {"num_partitions": partitions, "configs": dict(config)}})
    with refusals("wait for new topics"):
        admin.wait_for_topics([name for name in configs if partition_count(admin, name) != 0])


def partition_count(admin: KafkaAdminClient, name: str) -> int | None:
    """None if the topic does not exist, and 0 if this user may not see it."""
    (topic,) = admin.describe_topics([name])
    missing = errors.for_code(topic["error_code"]) is errors.UnknownTopicOrPartitionError
    return None if missing else len(topic["partitions"])
