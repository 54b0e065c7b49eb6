import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import orjson
import pytest

from reviewlens.errors import SettingsError
from reviewlens.messages import Keyword, ModelRef, Result, Words
from reviewlens.stats.ledger import Ledger
from reviewlens.stats.mentions import Mention, contribution_of
from reviewlens.stats.totals import TotalsSettings
from reviewlens.stats.windows import ZoneSettings, window_of
from tests.stats.recount import recount

MODELS = [ModelRef("english", "aa"), ModelRef("korean", "bb")]
MARCH = datetime(2026, 3, 1, tzinfo=UTC)


def result(id, keywords=("battery",), product="p", label="positive", timestamp=MARCH, model=MODELS[0]):
    found = [k if isinstance(k, Keyword) else Keyword(k, "topic", label, 1.0, 0, 4) for k in keywords]
    words = Words([], [], [], [])
    return Result(
        1, id, product, timestamp, "", "en", "ok", label, 0, {}, [], found, [], words, model, "lrp", 1
    )


def mention(stamp, what, result_offset=None):
    """`what` is a result, or the id to delete."""
    offset = stamp if result_offset is None else result_offset
    if not isinstance(what, Result):
        return Mention(1, str(what), (stamp, 0, 0), offset, None)
    review = contribution_of(what, what.timestamp and window_of(what.timestamp, "month"))
    return Mention(1, str(what.id), (stamp, 0, 0), offset, review)


def publish(ledger, published, settings=None):
    """Do to `published` what a consumer of the totals would."""
    while groups := ledger.take_changed(3):
        found = ledger.tally.totals(groups, settings or TotalsSettings())
        for (product, window), totals in zip(groups, found, strict=True):
            published.pop((orjson.loads(product), window), None)
            if totals:
                published[orjson.loads(product), window] = orjson.loads(totals.encode(1 << 20))
    return published


@pytest.fixture
def ledger(tmp_path):
    opened = Ledger(tmp_path / "0.sqlite", "origin", 0)
    yield opened
    opened.close()


def history(rng, length):
    """Mentions in their true order, and the results that exist at the end."""
    mentions, existing = [], {}
    for stamp in range(length):
        id = rng.choice([*range(12), "3", "4", "a", 2**64 - 1])
        if rng.random() < 0.2:
            existing = {key: one for key, one in existing.items() if key[0] != str(id)}
            mentions.append(mention(stamp, id))
            continue
        keywords = [
            Keyword(word, kind, side, rng.choice([1, 0.3333, 0.5]), stamp + (side == "negative"), 999)
            for word in rng.sample(["배송", "great", "o'clock", 'say "hi"', "7", "😀"], rng.randrange(4))
            for kind in rng.sample(["topic", "opinion"], rng.randint(1, 2))
            for side in rng.sample(["positive", "negative"], rng.randint(1, 2))
        ]
        product = rng.choice([None, "null", 7, "7", "p\0q", ""])
        label = rng.choice(["positive", "negative", "neutral", None])
        timestamp = rng.choice([None, MARCH, datetime(1999, 12, 31, tzinfo=UTC)])
        one = result(id, keywords, product, label, timestamp, rng.choice(MODELS))
        existing[str(id), product is None or str(product)] = one
        mentions.append(mention(stamp, one))
    return mentions, [orjson.loads(orjson.dumps(one)) for one in existing.values()]


@pytest.mark.parametrize("seed", range(25))
def test_totals_equal_a_recount_in_any_order_with_repeats(ledger, seed):
    rng = random.Random(seed)
    mentions, existing = history(rng, 120)
    mentions += rng.choices(mentions, k=40)
    rng.shuffle(mentions)
    cut = (rng.choice([1, 3, 20]), rng.choice([1, 2]), rng.choice([0, 2]))
    published = {}
    while mentions:
        size = rng.randint(1, 30)
        ledger.apply(mentions[:size])
        del mentions[:size]
        publish(ledger, published, TotalsSettings(*cut))
    assert published == recount(existing, *cut)


@pytest.mark.parametrize("seed", range(15))
def test_new_and_stale_stores_are_right_after_beaten_mentions_leave_the_log(ledger, tmp_path, seed):
    rng = random.Random(seed)
    log, existing = history(rng, 150)
    rng.shuffle(log)
    ledger.apply(log)
    gone = set(ledger.take_beaten(1000))
    assert len(gone) > 50
    for stale_at in (0, 60):
        other = Ledger(tmp_path / f"from-{stale_at}", "origin", 0)
        other.apply(log[:stale_at])
        other.apply([one for one in log[stale_at:] if one.key() not in gone])
        assert publish(other, {}) == recount(existing)
        assert set(other.take_beaten(1000)) <= gone
        other.close()


def test_a_resend_changes_nothing(ledger):
    ledger.apply([mention(1, result("r"))])
    publish(ledger, {})
    ledger.apply([mention(2, result("r"))])
    assert ledger.take_changed(9) == []


def test_weight_is_the_mean_of_relative_weights(ledger):
    weighed = [[Keyword("great", "opinion", "positive", weight, 0, 5)] for weight in (1.0, 0.5, 0.3)]
    ledger.apply([mention(n, result(n, keywords)) for n, keywords in enumerate(weighed)])
    (keyword,) = publish(ledger, {})["p", "all"]["keywords"]
    assert (keyword["weight"], [example["id"] for example in keyword["examples"]]) == (0.6, [0, 1, 2])


def test_deleting_every_review_leaves_nothing_but_the_delete(ledger):
    ledger.apply([mention(1, result(7)), mention(2, result("7", product="q"))])
    published = publish(ledger, {})
    assert len(published) == 4
    ledger.apply([mention(3, "7")])
    assert publish(ledger, published) == {}
    tables = ("reviews", "keywords", "spans", "mentions")
    assert [ledger._database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables] == [
        0,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("winner", [result("r"), "r"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_winner_is_displaced_only_if_an_older_result_is_after_its_own(ledger, winner, step):
    newer, older = mention(9, winner, result_offset=10), mention(5, result("r"), result_offset=20)
    ledger.apply([newer, older][::step] + [mention(1, result("s")), mention(2, result("s"))][::step])
    assert ledger.take_displaced(9) == [newer]
    ledger.apply([mention(9, winner, result_offset=30)])
    assert ledger.take_displaced(9) == []


@pytest.mark.parametrize(
    ("origin", "published_offset", "damage", "next_offset"),
    [
        ("origin", 5, False, 5),
        ("origin", 9, False, 5),
        ("origin", 4, False, 0),
        ("other", 5, False, 0),
        ("origin", 5, True, 0),
    ],
    ids=["level", "behind", "ahead", "other topic", "damaged"],
)
def test_a_store_is_kept_only_if_it_can_be_trusted(
    ledger, tmp_path, origin, published_offset, damage, next_offset
):
    ledger.apply([mention(1, result("saved"))])
    ledger.checkpoint(5)
    ledger.apply([mention(2, result("not saved"))])
    ledger.close()
    if damage:
        (tmp_path / "0.sqlite").write_bytes(b"not a database" * 500)
    reopened = Ledger(tmp_path / "0.sqlite", origin, published_offset)
    (totals,) = reopened.tally.totals([('"p"', "all")], TotalsSettings())
    assert (reopened.next_offset, totals and totals.reviews) == (next_offset, 1 if next_offset else None)
    assert reopened.take_changed(9) == []
    reopened.close()


def test_a_total_too_large_for_its_topic_lists_fewer_keywords(ledger):
    ledger.apply([mention(1, result("r" * 500, [f"word{n}" for n in range(20)]))])
    (totals,) = ledger.tally.totals([('"p"', "all")], TotalsSettings())
    assert totals.encode(4000) == replace(totals, keywords=totals.keywords[:5]).encode(1 << 20)


def test_windows_follow_the_calendar_of_the_chosen_zone():
    new_year = datetime(2021, 1, 1, 3, tzinfo=timezone(timedelta(hours=9)))
    periods = ("day", "week", "month", "quarter", "year")
    assert [window_of(new_year, p) for p in periods] == [
        "2020-12-31",
        "2020-W53",
        "2020-12",
        "2020-Q4",
        "2020",
    ]
    assert window_of(new_year, "quarter", ZoneInfo("Asia/Seoul")) == "2021-Q1"
    assert window_of(datetime.min.replace(tzinfo=new_year.tzinfo), "month") == "0001-01"
    with pytest.raises(SettingsError, match="not a time zone"):
        ZoneSettings("Mars/Olympus")
