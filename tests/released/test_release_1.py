"""The bundles and results beside this file were written by release 0.1.0. Never write them again."""

from pathlib import Path

import msgspec
import orjson
import pytest

from reviewlens import Explainer, ExplainSettings, Result
from tests.stream.schemas import validate

HERE = Path(__file__).parent
STORED = list(map(orjson.loads, (HERE / "results.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("name", ["english-cnn", "korean-cnn", "transformer", "ko-dnn"])
def test_bundles_give_the_same_scores_and_values(name):
    model = str(HERE / name) if (HERE / name).exists() else name
    explainer = Explainer(ExplainSettings(model=(model,), device="cpu", threads=1, precision="fp32"))
    for then in (row["result"] for row in STORED if row["model"] == name):
        now = explainer.explain_text(then["text"])
        assert (now.label, now.words.start) == (then["label"], then["words"]["start"])
        assert [now.score, *now.words.value] == pytest.approx(
            [then["score"], *then["words"]["value"]], abs=1e-4
        )
        assert now.model.digest[:8] == then["model"]["digest"][:8]


def test_results_still_open_and_meet_the_schema():
    results = [row["result"] for row in STORED]
    validate("result", results)
    highlights = [h for result in msgspec.convert(results, list[Result]) for h in result.highlights]
    assert {(highlight.aspect, highlight.topic) for highlight in highlights} == {(None, None)}
