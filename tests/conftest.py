import pytest

from tests.tiny import tiny_transformer

pytest_plugins = ["tests.kafka"]


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny_transformer(tmp_path_factory.mktemp("models") / "tiny", num_hidden_layers=2)
