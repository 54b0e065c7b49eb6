import subprocess
import sys

import orjson

from tests.data import rows
from tests.stats.recount import recount
from tests.stream.schemas import validate


def test_real_reviews_through_send_and_a_worker_equal_explain_and_a_recount(rig, tmp_path):
    reviews = tmp_path / "reviews.jsonl"
    reviews.write_bytes(b"\n".join(map(orjson.dumps, rows("amazon", "test", 80) + rows("nsmc", "test", 120))))
    rig.run("send", reviews)
    worker = rig.start("--device", "cpu", models=[])
    explain = ["explain", reviews, "--device", "cpu", "--threads", "1"]
    explained = subprocess.run(
        [sys.executable, "-m", "reviewlens", *explain], capture_output=True, check=True
    )
    rig.settle(seconds=400)

    assert 'precision="int8"' in worker.get("/metrics")[1]
    results = [orjson.loads(record.value) for record in rig.read("highlights")]
    validate("result", results)
    assert len(results) == 200
    expected = {result["id"]: result for result in map(orjson.loads, explained.stdout.splitlines())}
    assert {result["id"]: result | {"source": None} for result in results} == expected
    totals = rig.totals()
    validate("totals", totals.values())
    assert totals == recount(expected.values())
    worker.stop()
