"""Short written summaries. Every statement is computed from the figures."""

from itertools import accumulate
from math import sqrt

from reviewlens.marked import are_sentiments, explanations
from reviewlens.messages import NEGATIVE, POSITIVE, Result
from reviewlens.report.ranking import Rankings
from reviewlens.report.timeline import Timeline
from reviewlens.report.totals import ordered
from reviewlens.stats.totals import Totals

NAMED = 3
TREND_REVIEWS = 20  # The fewest in each half.
TREND_ERRORS = 2  # Standard errors that a change must pass.


def overview_summary(
    totals: Totals, whole: Totals, rankings: Rankings, columns: list[str], timeline: Timeline | None
) -> list[str]:
    """`whole` is the totals of all products, and `columns` are the labels that the overview opens on."""
    labels = ordered(totals.labels)[:NAMED]
    shares = [f"{reviews / totals.reviews:.1%} {label}" for label, reviews in labels]
    sentences = [f"{plural(totals.reviews, 'review')}: {listed(shares)}."]
    if totals.reviews < whole.reviews:
        first, _ = labels[0]
        sentences[0] += f" Across all products, {whole.labels[first] / whole.reviews:.1%} are {first}."
    if timeline and (trend := _trend(timeline, columns[0])):
        sentences.append(trend)
    for label in columns:
        if words := [f"“{word.keyword}”" for word in rankings.words[label][:NAMED]]:
            sentences.append(f"Commonest words for {label}: {listed(words)}.")
    if are_sentiments(whole.labels):
        sentences += _topic(totals, "most praised", POSITIVE, NEGATIVE)
        sentences += _topic(totals, "most criticised", NEGATIVE, POSITIVE)
    return sentences


def review_summary(result: Result) -> list[str]:
    explanation, starts, ends = explanations(result)[0], result.words.start, result.words.end
    sentences = []
    for sign, pole in ((1, explanation.above), (-1, explanation.below)):
        pulls = sorted(
            (-sign * value, at) for at, value in enumerate(explanation.values) if sign * value >= 0.005
        )
        if words := [
            f"“{result.text[starts[at] : ends[at]]}” ({explanation.values[at]:+.2f})"
            for _, at in pulls[:NAMED]
        ]:
            sentences.append(f"Most {pole}: {listed(words)}.")
    if result.covered:
        sentences.append(
            f"Only the first {result.covered.end:,} of {len(result.text):,} characters are explained."
        )
    return sentences


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _topic(totals: Totals, title: str, label: str, opposite: str) -> list[str]:
    """The topic in which `label` leads its opposite by the most standard errors, if it leads in any."""
    topics = [keyword for keyword in totals.keywords if keyword.kind == "topic"]
    leads = [(t.labels.get(label, 0) - t.labels.get(opposite, 0)) / sqrt(t.reviews) for t in topics]
    if max(leads, default=0) <= 0:
        return []
    topic = topics[leads.index(max(leads))]
    share = f"{topic.labels[label]:,} of {plural(topic.reviews, 'review')}"
    return [f"The {title} topic is “{topic.keyword}”: {label} in {share}."]


def _trend(timeline: Timeline, label: str) -> str | None:
    """Compare the earlier half of the dated reviews with the later half, by a two-proportion z-test."""
    counts, dated = dict(timeline.series).get(label), sum(timeline.totals)
    _, cut, earlier = min((abs(2 * n - dated), at, n) for at, n in enumerate(accumulate(timeline.totals), 1))
    later = dated - earlier
    if not counts or min(earlier, later) < TREND_REVIEWS:
        return None
    before, since, pooled = sum(counts[:cut]) / earlier, sum(counts[cut:]) / later, sum(counts) / dated
    error = sqrt(pooled * (1 - pooled) * (1 / earlier + 1 / later))
    change = (
        "shows no clear change"
        if abs(since - before) <= TREND_ERRORS * error
        else ("rose" if since > before else "fell")
    )
    return f"The {label} share {change}: {before:.1%} before {timeline.starts[cut]}, and {since:.1%} since."
