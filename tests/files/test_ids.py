import json

import pytest

from reviewlens.errors import InputError
from reviewlens.files import FileSettings, ReviewFile


@pytest.fixture
def ids(tmp_path):
    def ids(content, name="reviews.csv", publishing=True, **flags):
        (path := tmp_path / name).write_text(content)
        return [review.id for review in ReviewFile(path, FileSettings(**flags), publishing=publishing)]

    return ids


def test_made_ids_differ_between_repeats_and_between_files_that_start_alike(ids):
    made = [
        *ids("text\nGreat\nGreat\nBad\n"),
        *ids("text\nGreat\nGreat\nFine\n"),
        *ids("text\nGreat\nGreat\nFine\n", default_product="p2"),
        *ids("text,date\nGreat,2024-03-01\n"),
        *ids("text,date\nGreat,2024-03-02\n"),
    ]
    assert len(set(made)) == 11


def test_made_ids_do_not_depend_on_name_format_or_release(ids):
    as_json = json.dumps([{"review": "Great", "date": "2024-03-15", "stars": 5}])
    assert ids("text;date\nGreat;15/03/2024\n") == ids(as_json, "other.json") == ["505d1bb02c9f40c4f33220d2"]


def test_row_without_an_id_gets_one_among_rows_that_have_theirs(ids):
    first, second, third = ids("id,text\na,Good\n,Good\nNULL,Good\n")
    assert first == "a" and len(second) == len(third) == 24 and second != third


def test_row_counter_is_kept_to_explain_but_not_sent_unasked(ids):
    content = "id,text\n2,Good\n1,Bad\n3,Fine\n"
    assert ids(content, publishing=False) == ids(content, id_column="id") == ["2", "1", "3"]
    with pytest.raises(InputError, match=r"counts the rows.*--id-column id .*--id-column none"):
        ids(content)
    assert not set(ids(content, id_column="none")) & {"1", "2", "3"}


def test_numbers_that_are_no_row_counter_are_ids(ids):
    assert ids("id,text\n501,Good\n502,Bad\n") == ["501", "502"]
    assert ids("id,text\n001,Good\n002,Bad\n") == ["001", "002"]


def test_id_that_is_really_the_products_is_replaced(ids, caplog):
    assert len(set(ids("id,text\n" + "".join(f"p{n % 2},Text {n}\n" for n in range(6))))) == 6
    assert '"id" has 2 values for 6 different reviews' in caplog.text
    assert not set(ids("id,asin,text\np1,p1,Good\np2,p2,Bad\n")) & {"p1", "p2"}


def test_a_few_repeats_may_be_edits_so_they_are_not_sent_unasked(ids):
    content = "id,text\na,Good\nb,Bad\na,Fine\n"
    assert ids(content, publishing=False) == ids(content, id_column="id") == ["a", "b", "a"]
    with pytest.raises(InputError, match="2 values for 3 different reviews"):
        ids(content)


def test_row_that_is_in_the_file_twice_is_a_resend(ids):
    assert ids("id,text\na,Good\na,Good\na,Good\n") == ["a"] * 3


@pytest.mark.parametrize("given", [[1, 2, 3], ["a", "a", "a"], ["NA", " 1.0"]])
def test_ids_in_the_topics_own_form_are_sent_as_they_are(ids, given):
    assert ids("\n".join(json.dumps({"id": i, "text": f"Text {n}"}) for n, i in enumerate(given))) == given
