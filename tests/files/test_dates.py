import random
from datetime import date, timedelta

import pytest

from reviewlens.errors import InputError
from reviewlens.files import FileSettings, read_examples, read_reviews


@pytest.fixture
def read(tmp_path):
    def read(*values, **flags):
        path = tmp_path / "dated.tsv"
        path.write_text("text\tdate\n" + "".join(f"Good\t{value}\n" for value in values), "utf-8")
        return [r.timestamp and r.timestamp.isoformat() for r in read_reviews(path, FileSettings(**flags))]

    return read


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2024-03-05",
            "2024/3/5",
            "2024.03.05.",
            "2024. 3. 5.",
            "20240305",
            "240305",
            "45356",
            "1709596800",
        ),
        *("05-Mar-24", "5 March 2024", "Mar. 5, 2024", "Tuesday, March 5th, 2024"),
        *("2024년 3월 5일", "24년 3월 5일 (화)", "Reviewed in the United States on March 5, 2024"),
    ],
)
def test_day_spellings(read, written):
    assert read(written) == ["2024-03-05T00:00:00+00:00"]


@pytest.mark.parametrize(
    ("written", "clock"),
    [
        ("2024-03-15 3:04", "03:04:00+00:00"),
        ("3/15/24 3:04 PM", "15:04:00+00:00"),
        ("3/15/2024 12:04:05 a.m. PDT", "00:04:05-07:00"),
        ("15.03.2024 15:04:05,5", "15:04:05.500000+00:00"),
        ("2024. 3. 15. 오후 3:04:05", "15:04:05+00:00"),
        ("2024년 3월 15일 오후 12시 4분", "12:04:00+00:00"),
        ("20240315150405", "15:04:05+00:00"),
        ("45366.5", "12:00:00+00:00"),
        ("Fri, 15 Mar 2024 15:04:05 -0330", "15:04:05-03:30"),
        ("Fri Mar 15 15:04:05 +0000 2024", "15:04:05+00:00"),
        ("Fri Mar 15 2024 15:04:05 GMT+0900 (Korean Standard Time)", "15:04:05+09:00"),
    ],
)
def test_time_spellings(read, written, clock):
    assert read(written) == [f"2024-03-15T{clock}"]


@pytest.mark.parametrize(
    "written", ["2 weeks ago", "March 2024", "March 5", "2024", "10:30", "31/02/2024", "5 Mar 2024 10:00 IST"]
)
def test_what_is_not_a_whole_date_is_never_completed(read, written):
    with pytest.raises(InputError, match=f"line 2: '{written}' is not a date"):
        read(written)
    assert read(written, timestamp_column="none") == [None]


def test_ambiguous_date_needs_the_flag(read):
    with pytest.raises(
        InputError, match=r'line 3: "01/02/2024" could be 2024-02-01 or 2024-01-02.*dmy or mdy'
    ):
        read("01/01/2024", "01/02/2024", "2024-05-30")
    assert read("01/02/2024", date_order="dmy") == ["2024-02-01T00:00:00+00:00"]
    assert read("010224", date_order="mdy") == ["2024-01-02T00:00:00+00:00"]


def test_last_row_settles_the_order_of_the_first(read):
    assert read("01/02/2024", "NULL", "13/02/2024")[:2] == ["2024-02-01T00:00:00+00:00", None]
    assert read("01/02/2024", "02/13/2024")[0] == "2024-01-02T00:00:00+00:00"


def test_column_with_both_orders_is_refused(read):
    with pytest.raises(InputError, match=r"line 3: .* order of this column, dmy"):
        read("13/02/2024", "02/13/2024")


def test_input_time_zone_applies_where_there_is_no_offset(read):
    times = read("5 Mar 2024", "2024-03-05T00:00Z", input_time_zone="Asia/Seoul")
    assert times == ["2024-03-05T00:00:00+09:00", "2024-03-05T00:00:00+00:00"]


def test_dates_do_not_hold_up_training(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,date,stars\nGood,01/02/2024,5\n")
    assert [example.rating for example in read_examples(path)] == [5]


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y.%m.%d", "%m %d, %Y"])
def test_a_column_is_read_right_or_refused(read, pattern):
    rng = random.Random(pattern)
    for _ in range(25):
        days = [date(1998, 1, 1) + timedelta(rng.randrange(9500)) for _ in range(rng.randint(1, 4))]
        try:
            assert [moment[:10] for moment in read(*(f"{day:{pattern}}" for day in days))] == [
                *map(str, days)
            ]
        except InputError as error:
            assert "--date-order" in str(error)
