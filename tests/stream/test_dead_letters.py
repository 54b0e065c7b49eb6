import base64

import orjson

from tests.stream.faulty import POISON
from tests.stream.schemas import validate

TEXT = "배송이 정말 좋아요"


def counts(rig):
    return {
        name: int(count)
        for name, count in map(str.split, rig.run("dead-letters", "count").stdout.splitlines())
    }


def test_bad_records_become_dead_letters_and_the_stream_goes_on(rig):
    for suffix in ("highlights", "dead-letters"):  # As an operator might have made them.
        rig.create(f"{rig.topic}.{suffix}", 1, {"cleanup.policy": "compact", "max.message.bytes": "100000"})
    bad = {
        b"{oops \xff": "bad_json",
        b"": "bad_json",
        b"[]": "not_an_object",
        b'{"text": "x"}': "no_id",
        b'{"id": "a"}': "no_text",
        b'{"id": "a", "text": ["secret"]}': "wrong_type",
        orjson.dumps({"id": "a", "text": "x" * 200_000}): "too_large",
        orjson.dumps({"id": "a", "text": f"{TEXT}. " * 1500}): "result_too_large",
        orjson.dumps({"id": "a", "text": f"secret {POISON}"}): "unexplainable",
        None: "bad_delete",
    }
    rig.send(*bad, key=b"\xff", partition=0)
    rig.send(*({"id": n, "text": TEXT} for n in range(10)), partition=0)
    worker = rig.start()
    rig.settle()
    assert len(rig.results()) == 10
    letters = list(rig.current("dead-letters").values())
    validate("dead-letter", letters)
    assert [letter["reason"] for letter in letters] == list(bad.values())
    for offset, (letter, value) in enumerate(zip(letters, bad, strict=True)):
        assert letter["source"] == {"topic": rig.topic, "partition": 0, "offset": offset}
        assert base64.b64decode(letter["key"]) == b"\xff"
        assert letter["truncated"] == (letter["reason"] == "too_large")
        assert letter["truncated"] or letter["value"] == (
            value if value is None else base64.b64encode(value).decode()
        )
        assert "secret" not in letter["message"]
    assert "secret" not in worker.output()
    (listed,) = rig.run("dead-letters", "list", "--reason", "not_an_object").stdout.splitlines()
    assert orjson.loads(listed)["preview"] == "[]"
    assert "Sent 9 again. Left 1" in rig.run("dead-letters", "resend").stderr
    rig.settle()
    assert counts(rig)["total"] == 10


def test_a_topic_of_junk_stops_the_worker_and_its_letters_can_be_sent_again(rig):
    rig.send(*({"id": n, "body": "품질이 최악이에요"} for n in range(300)))
    for _ in range(2):  # A restart lets no more through.
        worker = rig.start()
        assert worker.wait() == 1
        assert "--max-dead-letter-share" in worker.output().splitlines()[-1]
        assert len(rig.current("dead-letters")) == 100
    assert counts(rig) == {"no_text": 100, "total": 100}

    rig.start("--text-field", "body")
    rig.send({"id": 0, "body": TEXT})
    rig.settle()
    assert len(rig.results()) == 201
    assert "Sent 100 again." in rig.run("dead-letters", "resend").stderr
    assert "Sent 0 again." in rig.run("dead-letters", "resend").stderr
    rig.settle()
    assert rig.totals()[None, "all"]["labels"] == {"negative": 299, "positive": 1}
    assert rig.results()["0"]["text"] == TEXT  # The letter did not undo the later edit.
    assert rig.current("dead-letters") == {}
