import pytest

from tests.stream.rig import Rig


@pytest.fixture
def rig(broker, tmp_path):
    with Rig(broker.address, tmp_path) as made:
        yield made
