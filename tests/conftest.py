pytest_plugins = ["tests.kafka"]
