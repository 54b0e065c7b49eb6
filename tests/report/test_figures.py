import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from itertools import combinations

import orjson
import pytest

from reviewlens.errors import InputError
from reviewlens.report import pages
from reviewlens.report.ranking import TOP, WEIGHT_STEPS
from tests.report.results import content_of, random_results, result


@pytest.fixture(scope="module")
def results():
    return random_results(600, seed=1)


@pytest.fixture(scope="module")
def content(results):
    return content_of(results, sample=40)


def of(overview, results):
    return [each for each in results if overview.product in (None, each.product_id)]


def mentions(results):
    found = defaultdict(list)
    for each in results:
        for keyword in each.keywords:
            found[keyword.keyword].append(keyword)
    return found


def test_every_figure_equals_a_recount(content, results):
    assert len(content.overviews) == 6
    for overview in content.overviews:
        own = of(overview, results)
        assert overview.reviews == len(own)
        assert dict(overview.labels) == Counter(each.label for each in own)
        found = mentions(own)
        for keyword in overview.keywords:
            seen = found[keyword.keyword]
            assert keyword.reviews == len(seen)
            assert dict(keyword.labels) == Counter(each.label for each in seen)
            assert keyword.weight == pytest.approx(sum(each.weight for each in seen) / len(seen), abs=2e-6)

        pairs = Counter(frozenset(p) for r in own for p in combinations([k.keyword for k in r.keywords], 2))
        assert overview.links
        for a, b, shared in overview.links:
            assert shared == pairs[frozenset(overview.keywords[at].keyword for at in (a, b))]

        timeline = overview.timeline
        assert timeline.undated == sum(each.timestamp is None for each in own)
        assert Counter(
            {
                (start, label): reviews
                for label, counts in timeline.series
                for start, reviews in zip(timeline.starts, counts, strict=True)
            }
        ) == Counter((each.timestamp.date().replace(day=1), each.label) for each in own if each.timestamp)


def test_lists_are_the_true_top_at_every_step_of_the_weight_filter(content, results):
    overview, found = content.overviews[0], mentions(results)
    for step in range(WEIGHT_STEPS + 1):
        least = step / WEIGHT_STEPS
        heavy = [ks for ks in found.values() if sum(k.weight for k in ks) / len(ks) >= least]
        for label, ranking in overview.words:
            counts = [sum(k.label == label for k in ks) for ks in heavy if ks[0].kind == "opinion"]
            shown = [
                dict(k.labels)[label]
                for k in map(overview.keywords.__getitem__, ranking)
                if k.weight >= least
            ]
            assert shown[:TOP] == sorted((n for n in counts if n >= 2), reverse=True)[:TOP]


def test_every_listed_keyword_leads_to_reviews_with_each_of_its_labels(content, results):
    texts = {str(each.id): each.text for each in results}
    for overview in content.overviews:
        sample = [page for page in content.reviews if overview.product in (None, page.product)]
        for keyword in overview.keywords:
            sampled = [k for page in sample for k in page.keywords if k.keyword == keyword.keyword]
            shown = Counter(each.label for each in [*sampled, *keyword.quotes])
            assert all(min(reviews, 2) <= shown[label] <= reviews for label, reviews in keyword.labels)
            for quote in keyword.quotes:
                assert quote.text[quote.start : quote.end] == keyword.keyword
                assert quote.text.strip("…") in texts[quote.id]


def test_a_quote_from_a_long_review_is_short_and_keeps_its_highlight():
    text = "filler " * 500 + "awful " + "filler " * 500
    content = content_of([result(1, text, "negative", [("awful", "opinion", "negative", 1)])], sample=0)
    (quote,) = content.overviews[0].keywords[0].quotes
    assert len(quote.text) < 160
    assert quote.text.startswith("…filler ") and quote.text.endswith(" filler…")
    assert [quote.text[mark.start : mark.end] for mark in quote.highlights] == ["awful"]


def test_the_order_of_results_changes_nothing(content, results):
    shuffled = random.Random(2).sample(results, len(results))
    assert orjson.dumps(content_of(shuffled, sample=40)) == orjson.dumps(content)


def test_a_later_result_replaces_an_earlier_one():
    first = result(7, "great", "positive", [("great", "opinion", "positive", 1)], product=1)
    edit = result("7", "awful", "negative", [("awful", "opinion", "negative", 1)], product="1")
    content = content_of([first, first, edit])
    (overview,) = content.overviews
    assert overview.labels == [("negative", 1)]
    assert [keyword.keyword for keyword in overview.keywords] == ["awful"]
    assert any("same id: 2 results" in note for note in content.notes)


def test_results_with_no_label_are_accounted_for_but_not_counted():
    content = content_of([result(1, "good"), result(2, "", None)])
    assert content.overviews[0].reviews == 1
    assert any("1 with status empty" in note for note in content.notes)
    with pytest.raises(InputError, match="no result has a label"):
        content_of([result(2, "", None)])


def test_the_size_does_not_grow_with_the_number_of_products():
    few, many = (
        content_of(random_results(n, 3, products=n), sample=50, max_products=5) for n in (500, 2_500)
    )
    assert len(many.overviews) == 6 and len(many.reviews) == 50
    assert len(orjson.dumps(many)) < 1.5 * len(orjson.dumps(few))
    assert any("The 5 most reviewed of" in note for note in many.notes)
    assert any("A sample of 50" in note for note in many.notes)


def test_long_reviews_make_the_sample_smaller(monkeypatch):
    monkeypatch.setattr(pages, "LEAST_BYTES", 0)
    content = content_of([result(id, "word " * 1_000) for id in range(20)], sample=20)
    assert 0 < len(content.reviews) < 20
    assert any(f"A sample of {len(content.reviews)} " in note for note in content.notes)


def test_the_sample_reaches_rare_labels_and_small_products():
    results = [result(id, "good", product="large") for id in range(300)]
    results += [result("rare", "bad", "negative", product="large"), result("small", "good", product="small")]
    assert {"rare", "small"} <= {page.id for page in content_of(results, sample=8).reviews}


def test_choosing_a_product_leaves_the_others_out_of_the_file(results):
    content = content_of(results, product=("p1",))
    assert [overview.name for overview in content.overviews] == ["Product p1"]
    assert content.overviews[0].reviews == sum(each.product_id == "p1" for each in results)
    assert b'"p2"' not in orjson.dumps(content)
    with pytest.raises(InputError, match="product 'p9'"):
        content_of(results, product=("p1", "p9"))


@pytest.mark.parametrize(
    ("days", "period", "starts"),
    [
        (["2026-03-04", "2026-03-20"], "day", ["2026-03-04", "2026-03-20"]),
        (["2026-01-01", "2026-06-07"], "week", ["2025-12-29", "2026-06-01"]),
        (["2024-02-29", "2026-03-20"], "month", ["2024-02-01", "2026-03-01"]),
        (["0001-01-01", "9999-12-31"], "year", ["0001-01-01", "9999-01-01"]),
    ],
)
def test_the_period_suits_the_span_of_the_dates(days, period, starts):
    timeline = content_of([result(day, "good", day=day) for day in days]).overviews[0].timeline
    assert (timeline.period, timeline.starts) == (period, [date.fromisoformat(day) for day in starts])


def test_days_follow_the_time_zone():
    content = content_of([result(1, "good", day="2026-02-28T16:00")], time_zone="Asia/Seoul")
    assert content.overviews[0].timeline.starts == [date(2026, 3, 1)]
    assert content.reviews[0].date == "2026-03-01"


def summary_of(early_positive, late_positive):
    praise = [("lovely", "opinion", "positive", 1), ("screen", "topic", "positive", 1)]
    blame = [("weak", "opinion", "negative", 1), ("battery", "topic", "negative", 1)]
    results = [
        result(f"{day}/{n}", "lovely screen", "positive", praise, day=day)
        if n < positive
        else result(f"{day}/{n}", "weak battery", "negative", blame, day=day)
        for day, positive in (("2026-03-01", early_positive), ("2026-03-09", late_positive))
        for n in range(50)
    ]
    return content_of(results, sample=0).overviews[0].summary


def test_the_summary_states_the_figures():
    assert summary_of(40, 20) == [
        "100 reviews: 60.0% positive and 40.0% negative.",
        "The positive share fell: 80.0% before 2026-03-09, and 40.0% since.",
        "Commonest words for positive: “lovely”.",
        "Commonest words for negative: “weak”.",
        "The most praised topic is “screen”: positive in 60 of 60 reviews.",
        "The most criticised topic is “battery”: negative in 40 of 40 reviews.",
    ]


def test_a_common_but_divided_topic_is_not_the_most_praised():
    counts = [("film", "positive", 60), ("film", "negative", 45), ("music", "positive", 10)]
    results = [
        result(f"{topic}/{label}/{n}", topic, label, [(topic, "topic", label, 1)])
        for topic, label, reviews in counts
        for n in range(reviews)
    ]
    assert "most praised topic is “music”" in content_of(results, sample=0).overviews[0].summary[-1]


def test_the_summary_does_not_call_noise_a_trend():
    assert "no clear change" in summary_of(25, 28)[1]


def test_classes_beyond_the_palette_are_added_up_over_time():
    content = content_of(random_results(300, 4, labels=[f"class{n}" for n in range(9)]), sample=0)
    overview = content.overviews[0]
    assert not content.sentiment
    assert overview.columns == [label for label, _ in overview.labels[:2]]
    assert [label for label, _ in overview.timeline.series] == [
        *(label for label, _ in overview.labels[:6]),
        None,
    ]
    assert sum(sum(counts) for _, counts in overview.timeline.series) + overview.timeline.undated == 300


def test_a_keyword_is_counted_in_all_of_its_forms():
    first = result(
        1, "The battery died. Both batteries died.", keywords=[("battery", "topic", "negative", 1)]
    )
    content = content_of([first, replace(first, id=2), replace(first, id=3)])
    assert [(keyword.times, keyword.reviews) for keyword in content.reviews[0].keywords] == [(2, 3)]
