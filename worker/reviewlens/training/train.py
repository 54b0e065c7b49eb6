"""From labelled rows to a calibrated bundle."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import torch
from rich.progress import Progress

from reviewlens.models.bundle import Bundle, Manifest, open_bundle, save_bundle
from reviewlens.models.load import start_model
from reviewlens.models.runtime import CUDA, Runtime, choose_runtime
from reviewlens.pipeline import Pipeline
from reviewlens.settings import ExplainSettings
from reviewlens.training.answers import task_of
from reviewlens.training.calibrate import fit_thresholds
from reviewlens.training.course import Course
from reviewlens.training.evaluate import evaluate
from reviewlens.training.labelled import Files, counted, labelled, languages_of, table
from reviewlens.training.output import new_folder
from reviewlens.training.plan import balancing_weights, classes_of, hold_out, learnable, main_languages
from reviewlens.training.settings import CalibrateSettings, TrainSettings


def train(
    files: Files, output: Path, settings: TrainSettings, calibration: CalibrateSettings, progress: Progress
) -> Bundle:
    """The same rows, settings and number of threads give the same bundle, on one kind of CPU."""
    explain = ExplainSettings(device=settings.device, threads=settings.threads, cache_dir=settings.cache_dir)
    runtime = choose_runtime(explain)
    task = settings.task or (
        "sentiment" if settings.family == "polarity" else task_of([row for file in files for row in file])
    )
    with new_folder(output) as folder:
        languages = main_languages(languages_of(files))
        rows, left_out = labelled(files, task, languages)
        classes = classes_of(rows, task)
        held_out = hold_out(rows, settings.validation_share, settings.seed)
        progress.console.print(
            f"Training a {task} model of {len(classes)} classes on {(~held_out).sum():,} reviews, with "
            f"{held_out.sum():,} more held out. Rows left out: {counted(left_out)}."
        )

        polarity = (-1, 1) if task == "sentiment" else ()
        manifest = Manifest(settings.name or output.resolve().name, "cnn", task, classes, languages, polarity)
        taught = rows.where(chosen := learnable(rows, task))
        truth = table(taught.answers, classes)
        weights = balancing_weights(taught, truth, task)
        course = Course(
            manifest,
            taught.documents,
            truth,
            weights,
            held_out[chosen],
            settings,
            _start_torch(runtime, settings.seed),
            progress,
        )
        bundle: Bundle = import_module(f"{__package__}.{settings.family}").train(course, folder)

        def pipeline(manifest: Manifest) -> Pipeline:
            return Pipeline(start_model(Bundle(folder, manifest), runtime), languages[0], explain)

        validation = rows.where(held_out)
        thresholds = fit_thresholds(pipeline(bundle.manifest), validation, calibration, progress)
        manifest = replace(bundle.manifest, thresholds=thresholds)
        record = {
            "credit": settings.credit,
            "seed": settings.seed,
            "reviews": int((~course.held_out).sum()),
            "left_out": left_out,
            "validation": evaluate(pipeline(manifest), validation, {}, 0, progress).summary(),
        }
        save_bundle(folder, replace(manifest, training=record), list(manifest.files))
    return open_bundle(output)


def _start_torch(runtime: Runtime, seed: int) -> str:
    """Seed torch, and name the device that an encoder trains on."""
    torch.manual_seed(seed)
    torch.set_num_threads(runtime.threads)
    return "cuda" if runtime.provider == CUDA and torch.cuda.is_available() else "cpu"
