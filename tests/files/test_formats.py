"""One set of reviews, saved in many ways, reads the same each time."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import UTC, date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewlens.errors import InputError, SettingsError
from reviewlens.files import FileSettings, read_reviews
from reviewlens.messages import Review

HEADER = ["id", "product_id", "date", "text"]
ROWS = [
    ["r1", "1000", date(2024, 1, 31), "Lovely screen, bad battery; sad"],
    ["r2", "1000", date(2024, 2, 1), '"Waterproof", it said\nIt’s not'],
    ["r3", "1001", date(2024, 3, 2), ""],
    ["r4", "1001", date(2024, 4, 3), " 배송이 빨라요 "],
    ["r5", "1001", date(2024, 5, 4), "N/A"],
]
REVIEWS = [
    Review(i, text, product, datetime(*day.timetuple()[:3], tzinfo=UTC)) for i, product, day, text in ROWS
]
OBJECTS = [dict(zip(HEADER, map(str, row), strict=True)) for row in ROWS]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in OBJECTS)


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), data := io.BytesIO(), row_group_size=2)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="reviews", **flags):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_reviews(path, FileSettings(**flags)))

    return read


TITLED = [["Reviews"], ["Exported", "2024-06-01"], [], HEADER, *ROWS, [], ["Total", 5, None, None]]
SAVED = {
    "csv": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "excel's separator line": "sep=;\n" + table(delimiter=";"),
    "title and total": table(TITLED),
    "empty rows": table([HEADER, ["", "-", "", ""], *ROWS, [""] * 4, [" "]]),
    "two files joined": "\ufeff" + table([HEADER, *ROWS[:2]]) + "\ufeff" + table([HEADER, *ROWS[2:]]),
    "other names": table([["Review ID ", "ASIN", "작성일", "Review Text"], *ROWS]),
    "reversed": table(row[::-1] for row in [HEADER, *ROWS]),
    "separator after the header": table([[*HEADER, ""], *ROWS]),
    "separator after each row": table([HEADER, *([*row, ""] for row in ROWS)]),
    "data frame": table([["", *HEADER], *([n, r[0], f"{r[1]}.0", *r[2:]] for n, r in enumerate(ROWS))]),
    "cp949": table().encode("cp949"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "csv.gz": gzip.compress(table().encode("utf-8-sig")),
    "json lines": LINES,
    "json lines from windows": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "json lines.gz": gzip.compress(LINES.encode()),
    "json list": json.dumps(OBJECTS),
    "json list, an item a line": "[\n" + ",\n".join(LINES.splitlines()) + "\n]",
    "json reply": json.dumps({"message": "ok", "data": {"links": [{"a": 1}], "items": OBJECTS}}, indent=1),
    "json data frame": json.dumps({k: {n: item[k] for n, item in enumerate(OBJECTS)} for k in HEADER}),
    "json nested": json.dumps(
        [{"review": {"id": i, "text": t, "date": str(d)}, "product": {"id": p}} for i, p, d, t in ROWS]
    ),
    "xlsx": workbook(About=[["Exported today"]], Data=TITLED),
    "xlsx with numbers": workbook(
        Data=[[], [None, *HEADER], *([None, r[0], int(r[1]), *r[2:]] for r in ROWS)]
    ),
    "parquet": parquet(
        [
            {"id": i, "product": {"id": p}, "date": d, "text": t or None, "photo": b"\xff"}
            for i, p, d, t in ROWS
        ]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way_gives_the_same_reviews(read, way):
    assert read(SAVED[way]) == REVIEWS


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('id, text\nr1, "Good, cheap"\n', ["Good, cheap"]),
        ('text\nGood, cheap\n""\n\nBad\n', ["Good, cheap", "", "Bad"]),
        ('id\ttext\nr1\t"Best ever\nr2\t5" wide"\nr3\t"a ""b"""\n', ['"Best ever', '5" wide"', 'a "b"']),
        ("id,text,title,stars\nr1,Good\nr2,Bad,Oh,1\n", ["Good", "Bad"]),
        ('id,text\r\nr1,"a\r\n\r\nb\0c"\r\n', ["a\r\n\r\nb\0c"]),
        ("text\nIt’s a café\n".encode("cp1252"), ["It’s a café"]),
        ("text\n굿\n".encode("cp949"), ["굿"]),
        ("review_count,reviews,review,review_title\n3,3,Good,Hi\n", ["Good"]),
        ('{"reviewText": "Good", "images": [{"url": "a"}]}', ["Good"]),
        ('{"id": 1}\n{"id": 2, "text": "a\\ud83d\u2028b"}\n', ["", "a\ufffd\u2028b"]),
        ('["Good", "Bad"]', ["Good", "Bad"]),
        ("id,text\n", []),
        (workbook(Data=[["text"], [10], ["a_x000D_\nb"]]), ["10", "a\r\nb"]),
    ],
    ids=lambda _: "",
)
def test_texts_come_out_whole(read, content, texts):
    assert [review.text for review in read(content)] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_first_korean_far_down_a_file_is_read(read, encoding):
    content = "text\n" + ("fine " * 100 + "\n") * 1000 + "배송이 빨라요\n"
    assert read(content.encode(encoding))[-1].text == "배송이 빨라요"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (
            "id,words,stars\n1,Good,5\n",
            'no column "text"; its columns are id, words, stars. Pass --text-column',
        ),
        ('{"words": "a"}\n{"words": "b"}\n', 'no column "text"; its columns are words'),
        ("body,comment\na,b\n", "could be the text: body, comment. Pass --text-column"),
        ("kind,words,stars\nreview,Good,5\nreview,Bad,1\n", "its columns are kind, words, stars"),
        ("text,text\na,b\n", "Rename one"),
        ("id,text\nr1,Good, cheap\n", "line 2: The header has 2 columns, but this row has 3"),
        (",text\n0,Good\n1,Good, cheap\n", "line 3: The header has 2 columns"),
        ("id,text,stars\nr1,Good\nand cheap,5\n", "line 2: .* line break needs quotes"),
        ("text,stars,title\nGood,5,Hi\nExported by the shop\n", "line 3: The header has 3 columns"),
        ('id,text\nr1,"Good\nr2,Bad\nr3,Fine\n', "line 2: A quote is not closed.* up to 4"),
        ("id,text\n1.23457E+11,Good\n", "rounded"),
        ("text\n" + "ㅋ" * 200_000, "line 2: .*the limit is 50,000"),
        (LINES[:-9], "line 5: The value is not JSON"),
        ('{"text": "a"\n' + LINES, "line 1: The value is not JSON"),
        ('[{"text": 5}, 7]', "item 1: .*must be a string.\n  item 2: .*must be a JSON object"),
        ('{"new": [{"text": "a"}], "old": [{"text": "b"}]}', "more than one list .*: new, old"),
        (gzip.compress(LINES.encode())[:-12], "ended before"),
        (SAVED["xlsx"][:-200], "cannot be read as a workbook"),
        (workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]), "more than one sheet has reviews: A, B"),
        (workbook(A=[[], [], [None, "text"], [None, "#NAME?"]]), "row 4: .*for a formula"),
        (SAVED["parquet"][:-9], "end of this Parquet file is missing"),
        (b"PAR1" + bytes(40) + SAVED["parquet"][44:], "cannot be read as Parquet"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not CSV, JSON, a workbook or Parquet"),
    ],
    ids=lambda case: case[:30] if isinstance(case, str) and case.isascii() else "",
)
def test_unreadable_file_gets_a_message_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"(?s)reviews: .*{message}"):
        read(content)


def test_json_text_that_looks_like_a_spreadsheet_error_is_text(read):
    assert read('{"id": "r1", "text": "#ERROR!"}\n') == [Review("r1", "#ERROR!")]


def test_flags_settle_what_the_file_does_not(read):
    [review] = read("5\t良い\n".encode("cp932"), header="stars, words", text_column="Words", encoding="cp932")
    assert review.text == "良い"
    [review] = read("id,body,comment\np1,a,b\n", text_column="comment", product_column="id")
    assert (review.text, review.product_id) == ("b", "p1") and review.id != "p1"
    [review] = read(workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]), sheet="B", default_product="p9")
    assert (review.text, review.product_id) == ("b", "p9")


def test_bytes_that_do_not_decode_are_never_replaced(read):
    with pytest.raises(InputError, match=r"line 3: .*not utf-8\. Pass --encoding"):
        read(b"text\nGood\nIt\x92s bad\n", encoding="utf-8")


def test_flag_that_names_nothing_is_refused(read):
    with pytest.raises(InputError, match='no column "sku"'):
        read(LINES, product_column="sku")
    with pytest.raises(InputError, match='no sheet "C"'):
        read(SAVED["xlsx"], sheet="C")
    with pytest.raises(SettingsError, match="cp949"):
        FileSettings(encoding="hangul-ish")


def test_what_was_assumed_or_passed_over_is_reported(read, caplog):
    read(table(TITLED).encode("cp949"))
    for note in (
        "read as cp949",
        "above the header, in row 4",
        "passed over 1 row",
        '"date" as the timestamp',
    ):
        assert note in caplog.text


def test_clean_file_reads_without_a_word(read, caplog):
    assert read('{"id": "r1", "text": "Good", "product_id": "p"}\n') == [Review("r1", "Good", "p")]
    assert not caplog.text


def test_json_lines_is_not_held_in_memory(tmp_path):
    path = tmp_path / "big.jsonl"
    path.write_text("".join(json.dumps({"id": f"r{n}", "text": "fine " * 400}) + "\n" for n in range(3000)))
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_reviews(path, FileSettings(encoding="utf-8")))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 3000 and peak < path.stat().st_size / 5


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('ab ,;|\t"\r\n\\좋😀', max_size=8), max_size=5), st.sampled_from(",;\t|"))
def test_any_text_survives_a_csv_writer(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    rows = [["id", "text"], *([f"r{n}", text] for n, text in enumerate(texts))]
    path.write_bytes(table(rows, delimiter=delimiter).encode())
    assert [review.text for review in read_reviews(path)] == texts
