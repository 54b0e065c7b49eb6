"""Totals worked out the slow, obvious way, from the results of the reviews that exist."""

from collections import Counter, defaultdict
from datetime import UTC, datetime


def recount(results, top=20, min_support=1, examples=3):
    """`results` are as on the wire. Keys are (product as a string or None, window)."""
    groups = defaultdict(list)
    for result in results:
        if result["label"] is not None:
            product = None if result["product_id"] is None else str(result["product_id"])
            for window in {"all", month(result)} - {""}:
                groups[product, window].append(result)
    return {key: total(key, group, top, min_support, examples) for key, group in groups.items()}


def month(result):
    moment = result["timestamp"]
    return datetime.fromisoformat(moment).astimezone(UTC).strftime("%Y-%m") if moment else ""


def total(key, results, top, min_support, examples):
    found, labels = defaultdict(list), defaultdict(Counter)
    for result in results:
        own = defaultdict(list)
        for keyword in result["keywords"]:
            own[keyword["keyword"], keyword["kind"]].append(keyword)
        for name, sides in own.items():
            strongest = max(sides, key=lambda keyword: keyword["weight"])
            found[name].append((result, strongest, round(strongest["weight"] * 1e6)))
            labels[name].update(keyword["label"] for keyword in sides)
    ranked = sorted(found, key=lambda name: (-len(found[name]), -sum(w for *_, w in found[name]), name))
    listed = [
        name
        for kind in ("opinion", "topic")
        for name in [name for name in ranked if name[1] == kind and len(found[name]) >= min_support][:top]
    ]
    keywords = [keyword_total(name, found[name], labels[name], examples) for name in listed]
    models = Counter((result["model"]["name"], result["model"]["digest"]) for result in results)
    return {
        "schema": 1,
        "product_id": int(key[0]) if any(isinstance(r["product_id"], int) for r in results) else key[0],
        "window": key[1],
        "reviews": len(results),
        "labels": dict(Counter(result["label"] for result in results)),
        "keywords": sorted(keywords, key=lambda k: (-k["reviews"], -k["weight"], k["keyword"], k["kind"])),
        "model": results[0]["model"] if len(models) == 1 else None,
        "models": [{"name": n, "digest": d, "reviews": count} for (n, d), count in sorted(models.items())],
    }


def keyword_total(name, uses, labels, examples):
    by_id = sorted(uses, key=lambda use: (isinstance(use[0]["id"], int), str(use[0]["id"])))
    best = sorted(by_id, key=lambda use: (month(use[0]), use[2]), reverse=True)[:examples]
    return {
        "keyword": name[0],
        "kind": name[1],
        "reviews": len(uses),
        "labels": dict(labels),
        "weight": sum(weight for *_, weight in uses) // len(uses) / 1e6,
        "examples": [{"id": r["id"], "start": k["start"], "end": k["end"]} for r, k, _ in best],
    }
