import json
from datetime import UTC, datetime, timedelta

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewlens.errors import SettingsError
from reviewlens.messages import MAX_TEXT_CHARACTERS, Review
from reviewlens.records import MAX_RECORD_BYTES, BadRecord, FieldSettings, decode_review, encode_review

FIELDS = FieldSettings()
ARRIVED = datetime(2026, 5, 5, tzinfo=UTC)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def value(**fields):
    return json.dumps({"id": "r1", "text": "secret words"} | fields).encode()


def decode(data, fields=FIELDS):
    return decode_review(data, fields, ARRIVED)


def test_only_id_and_text_are_needed_and_other_fields_are_ignored():
    assert decode(value(stars=5)) == Review("r1", "secret words", None, ARRIVED, None)


def test_blank_optional_fields_are_missing():
    assert decode(value(product_id="", timestamp="", language=" ")) == decode(value())


def test_zero_and_whole_floats_are_ids_and_an_empty_text_is_a_review():
    assert decode(value(id=0, product_id=7.0, text="")) == Review(0, "", 7, ARRIVED)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "bad_json"),
        (b"secret words", "bad_json"),
        (value()[:-4], "bad_json"),
        (value() + value(), "bad_json"),
        (b'{"id": 1, "text": "secret \xff"}', "bad_json"),
        (b"[" * 100_000, "bad_json"),
        (b"\0\0\0\0\7\x04r1\x18secret words", "bad_json"),
        (b'["secret words"]', "not_an_object"),
        (b"null", "not_an_object"),
        (value(id=None), "no_id"),
        (value(id=" "), "no_id"),
        (b'{"id": 1}', "no_text"),
        (value(id=True), "wrong_type"),
        (value(id=1.5), "wrong_type"),
        (value(id=2**64), "wrong_type"),
        (value(text=["secret words"]), "wrong_type"),
        (value(product_id={}), "wrong_type"),
        (value(language=1), "wrong_type"),
        (value(timestamp="secret words"), "bad_timestamp"),
        (value(text="ㅋ" * (MAX_TEXT_CHARACTERS + 1)), "too_large"),
        (value(id="x" * 513), "too_large"),
        (value(language="x" * 65), "too_large"),
        (value(photo="x" * MAX_RECORD_BYTES), "too_large"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_bad_record_has_a_reason_and_quotes_nothing(data, reason):
    with pytest.raises(BadRecord) as caught:
        decode(data)
    assert caught.value.reason == reason
    assert "secret" not in str(caught.value)


def test_longest_text_fits_even_when_every_character_is_escaped():
    assert len(decode(value(text="😀" * MAX_TEXT_CHARACTERS)).text) == MAX_TEXT_CHARACTERS


def test_lone_surrogate_keeps_the_offsets_and_the_rest_of_the_text():
    assert decode(value(text="a\ud83d 😀 \\ud83d \0b\udc00")).text == "a\ufffd 😀 \\ud83d \0b\ufffd"


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbf" + value(), b"\0\0\0\1\x7b" + value(), value(product_id=float("nan"))]
)
def test_bom_registry_framing_and_nan_are_read(data):
    assert decode(data) == decode(value())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-03-01T10:00:00Z", "2026-03-01T10:00:00+00:00"),
        ("2026-03-01t10:00:00z", "2026-03-01T10:00:00+00:00"),
        ("2026-03-01 10:00:00.123456789+09:00", "2026-03-01T10:00:00.123456+09:00"),
        ("2026-03-01T10:00+09:00[Asia/Seoul]", "2026-03-01T10:00:00+09:00"),
        ("2026-03-01 10:00:00 UTC", "2026-03-01T10:00:00+00:00"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59+00:00"),
        ("2026-03-01T10:00:00", "2026-03-01T10:00:00+00:00"),
        ("2026-03-01", "2026-03-01T00:00:00+00:00"),
        ("1965-03-01", "1965-03-01T00:00:00+00:00"),
        (1772359200, "2026-03-01T10:00:00+00:00"),
        (1772359200.5, "2026-03-01T10:00:00.500000+00:00"),
        (1772359200123, "2026-03-01T10:00:00.123000+00:00"),
        (1772359200123456789, "2026-03-01T10:00:00.123456+00:00"),
        ("1401011200123", "2014-05-25T09:46:40.123000+00:00"),  # Also ISO 8601 for a day in 1401.
    ],
)
def test_timestamp_forms(written, meant):
    assert decode(value(timestamp=written)).timestamp.isoformat() == meant


@pytest.mark.parametrize(
    "written",
    ["01/02/2024", "2026-02-30", "0001-01-01T00:00:00Z", 0, -1, True, 2026, 202603011000, 1e300, []],
)
def test_doubtful_timestamp_is_refused(written):
    with pytest.raises(BadRecord, match="timestamp"):
        decode(value(timestamp=written))


def test_time_without_an_offset_is_in_the_input_time_zone():
    seoul = FieldSettings(input_time_zone="Asia/Seoul")
    assert decode(value(timestamp="2026-03-01"), seoul).timestamp.utcoffset() == timedelta(hours=9)
    with pytest.raises(SettingsError, match="Asia/Seoul"):
        FieldSettings(input_time_zone="Seoul")


def test_users_own_names_reach_into_objects_and_lists():
    fields = FieldSettings(id_field="meta.key", text_field="after.body", product_field="after.items.1.sku")
    record = {"meta.key": 4, "after": {"body": "Good", "items": [{}, {"sku": "p9"}]}, "text": "other"}
    assert decode(orjson.dumps(record), fields) == Review(4, "Good", "p9", ARRIVED)
    with pytest.raises(BadRecord, match=r"after\.body"):
        decode(orjson.dumps(record | {"after": "Good"}), fields)


anything = st.one_of(
    st.none(),
    st.integers(),
    st.floats(),
    st.text(st.characters(exclude_categories=()) | st.sampled_from("\ud800\udfff"), max_size=8),
    st.datetimes().map(datetime.isoformat),
    st.from_regex(r"2024-03-01T10:00[+-]2[0-4]:59(:59)?", fullmatch=True),
)


@quick
@given(st.sampled_from(["id", "text", "product_id", "timestamp", "language"]), anything)
def test_whatever_is_accepted_can_be_written_and_read_again(name, content):
    try:
        review = decode(value(**{name: content}))
    except BadRecord as error:
        assert name in str(error)
    else:
        assert decode_review(encode_review(review), FIELDS, None) == review


@quick
@given(st.integers(0, 60), st.binary(max_size=3))
def test_damaged_bytes_give_a_review_or_a_bad_record(at, noise):
    data = value(timestamp="2026-03-01")
    try:
        assert orjson.dumps(decode(data[:at] + noise + data[at + 1 :]))
    except BadRecord as error:
        assert "secret" not in str(error)
