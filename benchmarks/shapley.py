"""Error against cost for Shapley values on DistilBERT, beside shapiq, shap and Captum on batched torch.

Everyone plays the same game. An error curve gives each tool the budget at which it reaches the target error,
and it is then timed at that budget. Payoffs for the curves are kept in .benchmarks/: the first run takes
about a quarter of an hour, and `--curves` stops before the timing.
"""

import math
import sys
import warnings
from functools import partial

import numpy as np
import shap
import shapiq
import torch
from captum.attr import ShapleyValueSampling
from matplotlib.figure import Figure

from benchmarks.distilbert import Game, explainer, of_lengths, short_games, torch_model
from benchmarks.harness import ROOT, cpu_seconds, rows
from reviewlens import Review
from reviewlens.text import segment

OURS = "reviewlens"


def with_shapiq(approximator, game, budget, seed):
    values = approximator(n=game.players, random_state=seed).approximate(budget * game.players, game)
    return np.array([values[(player,)] for player in range(game.players)])


def with_shap(game, budget, seed):
    masker = shap.maskers.Independent(np.zeros((1, game.players)))
    evaluations = budget * (game.players + 1)
    explain = shap.PermutationExplainer(game, masker, seed=seed)
    return explain(
        np.ones((1, game.players)), max_evals=evaluations, batch_size=evaluations, silent=True
    ).values[0]


def with_captum(game, budget, seed):
    torch.manual_seed(seed)
    sampler = ShapleyValueSampling(lambda present: torch.tensor(game(present.numpy())))
    return sampler.attribute(
        torch.ones(1, game.players), n_samples=budget, perturbations_per_eval=game.players
    )[0].numpy()


PEERS = {
    "shapiq OddSHAP": partial(with_shapiq, shapiq.approximator.OddSHAP),
    "shapiq LeverageSHAP": partial(with_shapiq, shapiq.approximator.LeverageSHAP),
    "shapiq RegressionMSR": partial(with_shapiq, partial(shapiq.approximator.RegressionMSR, index="SV")),
    "shap Permutation": with_shap,
    "Captum sampling": with_captum,
}


def error(estimate, references):
    """Relative L2 error. With two independent references their own noise cancels out."""
    first, second = references
    return math.sqrt(max((estimate - first) @ (estimate - second), 0) / (first @ second))


def ours(games, budget):
    """The explainer is ready; calling the result does the work."""
    ready, reviews = explainer(scope="review", budget=budget), [Review(0, game.text) for game in games]
    return lambda: ready.explain(reviews)


def curves(games, references, our_budgets, peer_budgets, seeds):
    """For each tool, rows of (budget, distinct evaluations a word, mean error)."""
    found = {name: [] for name in (OURS, *PEERS)}
    for budget in our_budgets:
        errors = [
            error(np.array(r.words.value), truth)
            for r, truth in zip(ours(games, budget)(), references, strict=True)
        ]
        found[OURS].append((budget, budget, np.mean(errors)))
    for name, peer in PEERS.items():
        for budget in peer_budgets:
            runs = []
            for game, truth in zip(games, references, strict=True):
                for seed in range(seeds):
                    game.asked.clear()
                    estimate = peer(game, budget, seed)
                    runs.append((budget, len(game.asked) / game.players, error(estimate, truth)))
            found[name].append(np.mean(runs, axis=0))
        for game in games:
            game.save()
    return {name: np.array(points) for name, points in found.items()}


def reaching(points, target):
    """The budget and evaluations a word at the target error, interpolated, or None if it is never reached."""
    if points[-1, 2] > target:
        return None
    return [np.exp(np.interp(-np.log(target), -np.log(points[:, 2]), np.log(points[:, i]))) for i in (0, 1)]


def report(title, games, found, target, timed):
    print(f"\n{title}: {len(games)} texts, target error {target}\n")
    print("| tool | error by evaluations a word | needed for the target | CPU seconds a text |")
    print("|---|---|---|---|")
    needs = {name: reaching(points, target) for name, points in found.items()}
    closest = sorted((name for name in PEERS if needs[name]), key=lambda name: needs[name][1])[:2]
    for name, points in found.items():
        seconds = ""
        if timed and name in (OURS, *closest) and needs[name]:
            budget = math.ceil(needs[name][0])
            fresh = [Game(game.text) for game in games]
            work = (
                ours(games, budget)
                if name == OURS
                else partial(list, (PEERS[name](g, budget, 0) for g in fresh))
            )
            seconds = f"{cpu_seconds(work) * needs[name][0] / budget / len(games):.3f}"
        curve = ", ".join(f"{mean:.3f} at {evaluations:.0f}" for _, evaluations, mean in points)
        print(
            f"| {name} | {curve} | {f'{needs[name][1]:.1f}' if needs[name] else 'not reached'} | {seconds} |",
            flush=True,
        )


def plot(panels):
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, (title, found) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for (name, points), marker in zip(found.items(), "os^vDx", strict=True):
            style = {"color": "black", "linewidth": 2.5} if name == OURS else {"linewidth": 1}
            axes.loglog(points[:, 1], points[:, 2], marker=marker, label=name, **style)
        axes.set(title=title, xlabel="model evaluations a word")
        axes.minorticks_off()
        axes.set_xticks([4, 8, 16, 32, 64], [4, 8, 16, 32, 64])
        axes.set_yticks([0.05, 0.1, 0.2, 0.4, 0.8], [0.05, 0.1, 0.2, 0.4, 0.8])
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("mean relative L2 error")
    figure.axes[0].legend(fontsize=8)
    figure.savefig(ROOT / "docs" / "images" / "error-against-cost.png", dpi=110)


def main(timed):
    warnings.simplefilter("ignore")
    torch_model()
    short = short_games()
    sentences = curves(
        short, [[game.exact()] * 2 for game in short], (4, 7, 10, 16), (4, 8, 16, 24, 32, 64), seeds=2
    )
    report("Sentences of 10 to 14 words", short, sentences, 0.10, timed)

    # These cannot be enumerated. The reference is two runs of LeverageSHAP, on int8 payoffs.
    reviews = ((row["text"], len(segment(row["text"], "en").words)) for row in rows("amazon", "test"))
    long = [Game(text, "int8") for text in of_lengths(reviews, [30, 35, 40, 50, 60, 80])]
    references = [[PEERS["shapiq LeverageSHAP"](game, 96, seed) for seed in (100, 101)] for game in long]
    whole = curves(long, references, (4, 7, 12, 20), (8, 16, 32), seeds=1)
    report("Reviews of 30 to 80 words, as one game", long, whole, 0.20, timed)
    plot({"Sentences of 10 to 14 words": sentences, "Reviews of 30 to 80 words": whole})


if __name__ == "__main__":
    main(timed="--curves" not in sys.argv)
