"""int8 and LRP beside torch, and the defaults beside shap's, on DistilBERT and Amazon test reviews."""

from itertools import islice

import numpy as np
import torch

from benchmarks.distilbert import (
    explainer,
    sentences,
    short_games,
    torch_batches,
    torch_logits,
    torch_model,
    whole_rows,
)
from benchmarks.harness import cpu_seconds, rows
from benchmarks.stock import stock_shap
from reviewlens import Review
from reviewlens.text import segment
from reviewlens.training.faithfulness import faithfulness, random_values
from tests.oracles import DISTILBERT, attnlrp

MARGIN = np.array([-1.0, 1.0])


def timed(work):
    done = []
    return cpu_seconds(lambda: done.append(work())), done[0]


def row(work, theirs, ours, note):
    print(f"| {work} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} | {note} |", flush=True)


def engine(batch):
    model = explainer().pipelines["en"].model
    (theirs, expected), (ours, logits) = (
        timed(lambda: torch_logits(batch)),
        timed(lambda: model.logits(batch)),
    )
    rms = np.sqrt(np.mean(((logits - expected) @ MARGIN) ** 2))
    row(f"logits of {len(logits)} sentences", theirs, ours, f"rms error of the margin {rms:.3f}")


def lrp(batch):
    ready = explainer(method="lrp")
    ready.warm_up()
    margin, model = torch.tensor(MARGIN), ready.pipelines["en"].model
    theirs, _ = timed(lambda: [attnlrp(torch_model(), ids, None, margin) for _, ids in torch_batches(batch)])
    ours, _ = timed(lambda: model.relevance(batch, np.tile(MARGIN, (len(batch.lengths), 1))))
    games = short_games()
    results = explainer(method="lrp", scope="review").explain([Review(0, game.text) for game in games])
    agreement = np.mean(
        [np.corrcoef(r.words.value, game.exact())[0, 1] for r, game in zip(results, games, strict=True)]
    )
    note = f"correlation with exact Shapley values {agreement:.2f}, on {len(games)} sentences"
    row("AttnLRP of the same", theirs, ours, note)


def defaults(count):
    """Reviews that fit the model, since shap fails on the others."""
    texts = list(islice((row["text"] for row in rows("amazon", "test") if len(row["text"]) < 1_500), count))
    documents, ready = [segment(text, "en") for text in texts], explainer()
    stock = stock_shap(DISTILBERT, MARGIN)
    theirs, their_values = timed(lambda: np.concatenate(list(map(stock, documents))))
    ours, results = timed(lambda: ready.explain([Review(0, text) for text in texts]))
    note = f"{sum(len(document.words) for document in documents) / count:.0f} words a review"
    row(f"{count} reviews, against `shap.Explainer(pipeline)`", theirs, ours, note)
    print(
        "\n| values | comprehensiveness (higher is better) | sufficiency (lower is better) |\n|---|---|---|"
    )
    for name, values in {
        "reviewlens": np.concatenate([result.words.value for result in results]),
        "shap": their_values,
        "random words": random_values(documents),
    }.items():
        scores = faithfulness(ready.pipelines["en"], documents, values)
        print(f"| {name} | {scores.comprehensiveness:.2f} | {scores.sufficiency:.2f} |")


if __name__ == "__main__":
    sample = whole_rows(dict.fromkeys(text for text, words in islice(sentences(), 800) if words <= 100))
    torch_logits(sample.take(np.arange(8)))
    print("| work | torch, CPU seconds | reviewlens | times faster | |\n|---|---|---|---|---|")
    engine(sample)
    lrp(sample)
    defaults(10)
