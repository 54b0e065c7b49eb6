"""Topics as an independent client sees them."""

from contextlib import closing

from kafka import KafkaConsumer, TopicPartition


def committed(address, topic):
    """Every committed record that the topic holds now."""
    consumer = KafkaConsumer(
        bootstrap_servers=address, isolation_level="read_committed", fetch_max_wait_ms=50
    )
    with closing(consumer):
        partitions = [TopicPartition(topic, number) for number in consumer.partitions_for_topic(topic) or ()]
        if not partitions:
            return []
        consumer.assign(partitions)
        consumer.seek_to_beginning()
        ends, records = consumer.end_offsets(partitions), []
        while any(consumer.position(partition) < end for partition, end in ends.items()):
            records += [record for batch in consumer.poll(100).values() for record in batch]
        return records
