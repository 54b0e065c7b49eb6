"""Before any work: can we reach Kafka, do the topics exist, and may we use them?"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from kafka import KafkaAdminClient, errors

from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.probe import probe


@contextmanager
def connect(kafka: KafkaSettings) -> Iterator[KafkaAdminClient]:
    """An admin client, or an error that says what to fix. It blocks, so keep it off the event loop."""
    probe(kafka)
    with refusals("connect"):
        admin = KafkaAdminClient(**kafka.client_options())
    with closing(admin):
        yield admin


@contextmanager
def refusals(action: str) -> Iterator[None]:
    """Turn kafka-python's errors into ones that a command prints without a traceback."""
    try:
        yield
    except errors.AuthorizationError as error:
        raise ClusterError(f"This Kafka user may not {action} ({type(error).__name__}).") from error
    except errors.KafkaError as error:
        raise ClusterError(f"Cannot {action}: {error}") from error


def check_access(
    admin: KafkaAdminClient,
    *,
    read: Sequence[str] = (),
    write: Sequence[str] = (),
    groups: Sequence[str] = (),
    transactional_ids: Sequence[str] = (),
) -> None:
    """Raise one error that lists each missing topic and each missing permission.

    A transactional id stands for all those that differ from it only after its last dot.
    """
    with refusals("check topics and permissions"):
        problems = [
            *_topic_problems(admin, read, "READ"),
            *_topic_problems(admin, write, "WRITE"),
            *(f"Grant READ on the group {name}." for name in groups if not _may_join(admin, name)),
            *(
                f"Grant WRITE on the transactional ids that start with {name.rpartition('.')[0]}."
                for name in transactional_ids
                if not _may_transact(admin, name)
            ),
        ]
    if problems:
        raise ClusterError("\n".join(["Kafka is not ready for this command.", *dict.fromkeys(problems)]))


def _topic_problems(admin: KafkaAdminClient, names: Sequence[str], operation: str) -> Iterator[str]:
    for topic in admin.describe_topics(list(names)) if names else ():
        name, error = topic["name"], errors.for_code(topic["error_code"])
        allowed = topic.get("authorized_operations")  # Some Kafka-compatible services do not say.
        if error is errors.UnknownTopicOrPartitionError:
            yield f"The topic {name} does not exist. Create it, or check its name."
        elif error is errors.InvalidTopicError:
            yield f"{name!r} is not a valid topic name."
        elif error is errors.TopicAuthorizationFailedError or (allowed and operation not in allowed):
            yield f"Grant {operation} on the topic {name}."


def _may_join(admin: KafkaAdminClient, name: str) -> bool:
    try:
        group = admin.describe_groups([name])[name]
    except errors.BrokerResponseError as error:  # A new cluster has no coordinator yet, which is no refusal.
        return not isinstance(error, errors.GroupAuthorizationFailedError)
    return "READ" in (group.get("authorized_operations") or ["READ"])


def _may_transact(admin: KafkaAdminClient, name: str) -> bool:
    """Only DESCRIBE, which WRITE implies, can be tried without fencing the id's present owner."""
    try:
        admin.describe_transactions([name])
    except errors.BrokerResponseError as error:
        return not isinstance(error, errors.TransactionalIdAuthorizationFailedError)
    return True
