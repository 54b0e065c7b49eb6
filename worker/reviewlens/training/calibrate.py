"""Fitting a model's thresholds on held-out rows. The result is a new bundle: the old one is never changed."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import Progress

from reviewlens.errors import InputError, SettingsError
from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE
from reviewlens.models.bundle import Bundle, Thresholds, open_bundle, save_bundle
from reviewlens.pipeline import Pipeline
from reviewlens.settings import ExplainSettings
from reviewlens.training.evaluate import routed
from reviewlens.training.labelled import Files, Labelled, counted, labelled, table
from reviewlens.training.output import new_folder
from reviewlens.training.predictions import Predictions, predict, word_values
from reviewlens.training.settings import CalibrateSettings
from reviewlens.training.thresholds import highlight_cut, label_cuts, sentiment_cuts

DECIMALS = 4


def calibrate(
    files: Files, output: Path, explain: ExplainSettings, settings: CalibrateSettings, progress: Progress
) -> Bundle:
    """Copy the model to `output`, with thresholds that suit the rows."""
    if len(explain.model) != 1:
        raise SettingsError("Name the one model to calibrate, with --model.")
    with new_folder(output) as folder:
        pipeline, languages = routed(files, explain)[0]
        source = pipeline.model.bundle
        rows, left_out = labelled(files, source.manifest.task, languages, casual=pipeline.casual)
        if left_out:
            progress.console.print(f"Rows left out: {counted(left_out)}.")
        manifest = replace(
            source.manifest,
            languages=tuple(dict.fromkeys([*source.manifest.languages, *languages])),
            thresholds=fit_thresholds(pipeline, rows, settings, progress),
            training=source.manifest.training
            | {"calibration": {"reviews": len(rows.answers), "of": source.ref}},
        )
        for name in manifest.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source.folder / name, folder / name)
        save_bundle(folder, manifest, list(manifest.files))
    return open_bundle(output)


def fit_thresholds(
    pipeline: Pipeline, rows: Labelled, settings: CalibrateSettings, progress: Progress, *, cuts: bool = True
) -> Thresholds:
    """The model's thresholds, fitted to the rows. Without `cuts`, those that decide labels are left alone."""
    manifest = pipeline.model.bundle.manifest
    thresholds = manifest.thresholds
    if cuts and manifest.task == "sentiment":
        thresholds = _fit_sentiment(thresholds, predict(pipeline, rows, progress), rows)
    elif cuts and manifest.task == "multilabel":
        chances = predict(pipeline, rows, progress).probabilities
        probability, most = label_cuts(chances, table(rows.answers, manifest.labels))
        thresholds = replace(thresholds, label_probability=probability, max_labels=most)
    if not settings.sample:
        return thresholds
    _, values = word_values(pipeline, rows.sample(settings.sample), progress)
    cut = highlight_cut(np.abs(values), settings.highlight_share)
    return replace(thresholds, highlight=round(cut, DECIMALS))


def _fit_sentiment(thresholds: Thresholds, predictions: Predictions, rows: Labelled) -> Thresholds:
    truth = table(rows.answers, (NEGATIVE, NEUTRAL, POSITIVE))
    if not truth[:, ::2].any(axis=0).all():
        raise InputError(
            "Thresholds can only be fitted on rows that have both positive and negative reviews."
        )
    low, high = sentiment_cuts(predictions.scores, truth)
    if thresholds.relevance is not None:  # It takes the middle, so that a score above zero is still positive.
        middle = (low + high) / 2
        thresholds = replace(thresholds, relevance=round(thresholds.relevance + middle, DECIMALS))
        low, high = low - middle, high - middle
    return replace(thresholds, negative=round(low, DECIMALS), positive=round(high, DECIMALS))
