"""Apache Kafka on this machine, for trying and testing. It needs the `broker` extra."""
