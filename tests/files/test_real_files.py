import json

import pytest

from reviewlens.files import FileSettings, ReviewFile, read_examples, read_reviews
from tests.data import data_path, rows


def test_every_export_reads_as_expected_with_no_flags():
    exports = json.loads(data_path("exports", "expected.json").read_text("utf-8"))
    assert len(exports) >= 6
    for name, expected in exports.items():
        path = data_path("exports", name)
        reviews = list(ReviewFile(path, FileSettings(), publishing=True))
        assert len(reviews) == len({review.id for review in reviews}) == expected["row_count"], name
        assert reviews[0].text == expected["first_row_text"], name
        assert sum(not review.text.strip() for review in reviews) == expected["blank_text_rows"], name
        named = FileSettings(text_column=expected["text_column"], encoding=expected["encoding"])
        assert reviews == list(read_reviews(path, named)), name
        assert [example.review.text for example in read_examples(path)] == [r.text for r in reviews], name


@pytest.mark.parametrize("name", ["amazon", "naver_shopping", "banking77", "goemotions"])
def test_data_set_reads_as_plain_json_does(name):
    path = data_path(name, "test.jsonl.gz")
    for row, review, example in zip(rows(name, "test"), read_reviews(path), read_examples(path), strict=True):
        assert (review.id, review.text, review.product_id) == (row["id"], row["text"], row.get("product_id"))
        assert (review.timestamp and f"{review.timestamp:%Y-%m-%dT%H:%M:%SZ}") == row.get("timestamp")
        assert (example.label, example.rating) == (row.get("label"), row.get("rating"))
        assert list(example.labels or []) == row.get("labels", [])
