"""The worker's job in Quix Streams and in plain Faust, written as their docs teach: a record at a time.

Both use our decoder and our explainer. They keep one state entry for each keyword, so that a review does not
rewrite all of its product's keywords, and they skip deletes and dead letters, which the input does not have.
"""

import sys
from itertools import count

import orjson

from reviewlens.explainer import Explainer
from reviewlens.records import FieldSettings, decode_review
from reviewlens.settings import ExplainSettings

TOP, EXAMPLES = 20, 3
FIELDS = FieldSettings()
explainer = Explainer(ExplainSettings(model=("ko-dnn",), threads=1))
counted = count(1)


def explain(value):
    return explainer.explain([decode_review(value, FIELDS, None)])[0]


def mention_of(result):
    return {
        "id": result.id,
        "product_id": result.product_id,
        "month": result.timestamp.strftime("%Y-%m"),
        "label": result.label,
        "keywords": [[k.keyword, k.kind, k.label, k.weight, k.start, k.end] for k in result.keywords],
    }


def update_totals(mention, get, put):
    """Take the review's old version out and put the new one in. Returns the totals that changed."""
    changed = {}
    for version, sign in ((get(f"review/{mention['id']}"), -1), (mention, 1)):
        for window in ("all", version["month"]) if version and version["label"] else ():
            empty = {"product_id": version["product_id"], "window": window, "reviews": 0}
            total = get(window) or empty | {"labels": {}, "keywords": []}
            add(total, version, sign, get, put)
            put(window, total)
            changed[window] = total
    put(f"review/{mention['id']}", mention)
    if (done := next(counted)) % 100 == 0:
        print(f"counted {done}.", flush=True)
    return list(changed.values())


def add(total, mention, sign, get, put):
    total["reviews"] += sign
    total["labels"][mention["label"]] = total["labels"].get(mention["label"], 0) + sign
    listed = {(k["keyword"], k["kind"]): k for k in total["keywords"]}
    for keyword, kind, label, weight, start, end in mention["keywords"]:
        name = f"{total['window']}/{kind}/{keyword}"
        entry = get(name) or dict(keyword=keyword, kind=kind, reviews=0, labels={}, weight=0, examples=[])  # noqa: C408
        mass = entry["weight"] * entry["reviews"] + sign * weight
        entry["reviews"] += sign
        entry["weight"] = mass / max(1, entry["reviews"])
        entry["labels"][label] = entry["labels"].get(label, 0) + sign
        others = [example for example in entry["examples"] if example["id"] != mention["id"]]
        entry["examples"] = ([{"id": mention["id"], "start": start, "end": end}] * sign + others)[:EXAMPLES]
        put(name, entry)
        listed[keyword, kind] = entry
    total["keywords"] = sorted(listed.values(), key=lambda k: -k["reviews"])[: 2 * TOP]


def quix(address, topic, folder):
    from quixstreams import Application

    app = Application(
        broker_address=address,
        consumer_group=topic,
        auto_offset_reset="earliest",
        processing_guarantee="exactly-once",
        commit_interval=2,
        state_dir=folder,
        loglevel="WARNING",
    )
    results = app.dataframe(app.topic(topic, value_deserializer="bytes")).apply(explain)
    results.apply(orjson.dumps).to_topic(app.topic(f"{topic}.highlights", value_serializer="bytes"))
    totals = results.apply(mention_of).group_by("product_id")
    totals = totals.apply(
        lambda one, state: update_totals(one, state.get, state.set), stateful=True, expand=True
    )
    totals.to_topic(app.topic(f"{topic}.keywords"), key=lambda one: f"{one['product_id']}/{one['window']}")
    app.run()


def plain_faust(address, topic, folder):
    """At least once, with its table in memory: both are its defaults, and both save it work."""
    import faust

    app = faust.App(topic, broker=f"kafka://{address}", datadir=folder, topic_partitions=4, web_enabled=False)
    reviews, results = (app.topic(name, value_serializer="raw") for name in (topic, f"{topic}.highlights"))
    mentions, totals = app.topic(f"{topic}.mentions"), app.topic(f"{topic}.keywords")
    table = app.Table("totals")

    @app.agent(reviews)
    async def explain_reviews(stream):
        async for value in stream:
            result = explain(value)
            await results.send(key=result.id, value=orjson.dumps(result))
            await mentions.send(key=result.product_id, value=mention_of(result))

    @app.agent(mentions)
    async def count_mentions(stream):
        async for mention in stream:
            product = mention["product_id"]
            for total in update_totals(
                mention,
                lambda name, product=product: table.get(f"{product}/{name}"),
                lambda name, value, product=product: table.__setitem__(f"{product}/{name}", value),
            ):
                await totals.send(key=f"{product}/{total['window']}", value=total)

    sys.argv[1:] = ["worker"]
    app.main()


if __name__ == "__main__":
    explainer.warm_up()
    {"quix": quix, "faust": plain_faust}[sys.argv[1]](*sys.argv[2:])
