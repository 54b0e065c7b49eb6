import pytest

from reviewlens.errors import InputError
from reviewlens.files import ExampleSettings, read_examples, read_reviews


@pytest.fixture
def read(tmp_path):
    def read(column, *values, **flags):
        path = tmp_path / "labelled.tsv"
        path.write_text(f"text\t{column}\n" + "".join(f"Good\t{value}\n" for value in values), "utf-8")
        return list(read_examples(path, ExampleSettings(**flags)))

    return read


def test_rating_spellings(read):
    spellings = ["4", "4.0", "4,0", "4E+00", "4/5", "4 stars", "4.0 out of 5 stars", "4점", "★★★★☆", "４"]
    assert [example.rating for example in read("Stars", *spellings, "", "n/a")] == [4] * 10 + [None] * 2


@pytest.mark.parametrize("value", ["about 5", "inf", "#DIV/0!", "1,234"])
def test_what_is_no_rating_stops_training_but_not_explaining(read, tmp_path, value):
    with pytest.raises(InputError, match=r"line 2: .* is not a rating"):
        read("rating", value)
    assert len(list(read_reviews(tmp_path / "labelled.tsv"))) == 1


def test_spellings_of_one_label_are_one_class(read):
    examples = read("sentiment", "Positive.", "positive", " positive", "1.0", "1", "TRUE", "")
    assert [example.label for example in examples] == ["positive"] * 3 + ["1", "1", "true", None]


def test_lists_of_labels(read):
    spellings = ["joy,mild anger", "joy; mild anger", "joy|mild anger|joy", "['joy' 'mild anger']"]
    assert [e.labels for e in read("labels", *spellings, "[]")] == [("joy", "mild anger")] * 4 + [()]
    assert [e.labels for e in read("labels", "[3 14]", "top 10")] == [("3", "14"), ("top 10",)]
    assert [e.labels for e in read("label", '["joy", "anger"]')] == [("joy", "anger")]


def test_file_without_labels_names_its_columns_and_the_flags(read):
    with pytest.raises(InputError, match=r"its columns are text, topic. Pass --label-column"):
        read("topic", "delivery")
    assert read("topic", "delivery", label_column="topic")[0].label == "delivery"
