"""From labelled, marked or taught rows to a calibrated bundle."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import torch
from rich.progress import Progress

from reviewlens.errors import InputError, SettingsError
from reviewlens.models.bundle import Bundle, Manifest, Task, open_bundle, save_bundle
from reviewlens.models.load import start_model
from reviewlens.models.runtime import CUDA, Runtime, choose_runtime
from reviewlens.pipeline import Pipeline
from reviewlens.routing import Pipelines
from reviewlens.settings import ExplainSettings
from reviewlens.training.answers import task_of
from reviewlens.training.calibrate import fit_thresholds
from reviewlens.training.course import Course
from reviewlens.training.evaluate import evaluate
from reviewlens.training.labelled import Files, counted, labelled, languages_of, table
from reviewlens.training.output import new_folder
from reviewlens.training.plan import (
    balancing_weights,
    classes_of,
    file_weights,
    hold_out,
    learnable,
    main_languages,
    require_enough,
)
from reviewlens.training.settings import SENTIMENT_ONLY, CalibrateSettings, TrainSettings
from reviewlens.training.tagging import train as tagging
from reviewlens.training.teacher import answered_by
from reviewlens.verdicts import SENTIMENTS


def train(
    files: Files, output: Path, settings: TrainSettings, calibration: CalibrateSettings, progress: Progress
) -> Bundle:
    """The same rows, settings and number of threads give the same bundle, on one kind of CPU."""
    explain = ExplainSettings(device=settings.device, threads=settings.threads, cache_dir=settings.cache_dir)
    runtime = choose_runtime(explain)
    with new_folder(output) as folder:
        languages = main_languages(languages_of(files))
        teacher = (
            _teacher(settings.teacher, languages[0], explain) if settings.teacher and languages else None
        )
        family, task = _family_and_task(files, settings, teacher)
        is_tagger = family == "tagger"
        if teacher or (
            is_tagger and not settings.encoder
        ):  # A teacher or a built-in model knows one language.
            languages = languages[:1]
        rows, left_out = labelled(
            files, task, languages, casual=is_tagger, marked=is_tagger, unanswered=bool(teacher)
        )
        require_enough(rows)
        if teacher and not (is_tagger and teacher.tagger):
            rows = answered_by(teacher, rows, progress)
        classes = tuple(SENTIMENTS.values()) if is_tagger else classes_of(rows, task)
        held_out = hold_out(rows, settings.validation_share, settings.seed)
        progress.console.print(
            f"Training a {task} model of {len(classes)} classes on {(~held_out).sum():,} reviews, with "
            f"{held_out.sum():,} more held out. Rows left out: {counted(left_out)}."
        )

        polarity = tuple(sign for sign, name in SENTIMENTS.items() if task == "sentiment" and name in classes)
        manifest = Manifest(settings.name or output.resolve().name, "cnn", task, classes, languages, polarity)
        taught = rows.where(chosen := learnable(rows, classes))
        truth = table(taught.answers, classes)
        course = Course(
            manifest,
            taught.documents,
            truth,
            file_weights(taught) if is_tagger else balancing_weights(taught, truth, task),
            held_out[chosen],
            settings,
            _start_torch(runtime, settings.seed),
            progress,
        )
        if is_tagger:
            bundle = tagging.train(course, rows, teacher, folder)
        else:
            bundle = import_module(f"{__package__}.{family}").train(course, folder)

        def pipeline(manifest: Manifest) -> Pipeline:
            return Pipeline(start_model(Bundle(folder, manifest), runtime), languages[0], explain)

        validation = rows.where(held_out)
        if teacher:
            validation = answered_by(teacher, validation, progress)
        thresholds = fit_thresholds(
            pipeline(bundle.manifest), validation, calibration, progress, cuts=not is_tagger
        )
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


def _teacher(name: str, language: str, explain: ExplainSettings) -> Pipeline:
    pipelines = Pipelines(replace(explain, model=(name,)))
    if language not in pipelines:
        raise SettingsError(
            f"Most rows are in the language {language}, and {name} is for {', '.join(pipelines)}. "
            f"If it can read them, pass --teacher {language}={name}."
        )
    return pipelines[language]


def _family_and_task(files: Files, settings: TrainSettings, teacher: Pipeline | None) -> tuple[str, Task]:
    """Marks, or a teacher of sentiment, make a tagger unless the settings ask for something else."""
    examples = [row for file in files for row in file]
    marked = any(row.marks for row in examples)
    if teacher:
        task = teacher.model.bundle.manifest.task
        if settings.task not in (None, task):
            raise SettingsError(f"--task is {settings.task}, but the teacher's task is {task}.")
    else:
        task = settings.task or ("sentiment" if settings.family in SENTIMENT_ONLY else task_of(examples))
    can_tag = task == "sentiment" and (marked or bool(teacher and teacher.tagger))
    family = settings.family or ("tagger" if can_tag and not settings.shapes_a_cnn else "cnn")
    if family in SENTIMENT_ONLY and task != "sentiment":
        raise SettingsError(f"--family {family} learns sentiment only. Use --family cnn for classes.")
    if family == "tagger" and not can_tag:
        raise InputError("A tagger needs rows with marks, or a --teacher that has or can borrow a tagger.")
    if family != "tagger" and (settings.prune or settings.teacher_rows):
        raise SettingsError("--prune and --teacher-rows are for --family tagger only.")
    if family == "cnn" and settings.encoder:
        raise SettingsError("--encoder is for --family encoder or tagger, and no row has marks.")
    return family, task


def _start_torch(runtime: Runtime, seed: int) -> str:
    """Seed torch, and name the device that an encoder trains on."""
    torch.manual_seed(seed)
    torch.set_num_threads(runtime.threads)
    return "cuda" if runtime.provider == CUDA and torch.cuda.is_available() else "cpu"
