"""Real Apache Kafka for tests: one broker for the whole session, and a way to make a private one."""

import pytest

from reviewlens.broker.node import Broker
from reviewlens.settings import CacheSettings


def private_broker(folder, properties=None):
    """Use it in a `with`. Inside, `stop()` or `kill()` it and `start()` it again, on the same address."""
    return Broker(folder, CacheSettings().cache_dir, properties=properties)


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """Shared, so give each test topics of its own. None is created by asking for it."""
    with private_broker(tmp_path_factory.mktemp("kafka"), {"auto.create.topics.enable": "false"}) as running:
        yield running
