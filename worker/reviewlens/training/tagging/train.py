"""From marked, labelled or taught reviews to a tagger's bundle."""

from dataclasses import replace
from hashlib import sha256
from itertools import compress
from pathlib import Path

import numpy as np

from reviewlens.arrays import FloatArray, edges, owners
from reviewlens.errors import SettingsError
from reviewlens.models.bundle import MANIFEST, Bundle, open_bundle
from reviewlens.models.load import BUILTIN, TAGGERS, builtin_names
from reviewlens.models.vocabulary import SPELLINGS, Vocabulary
from reviewlens.pipeline import Pipeline
from reviewlens.text.document import word_counts
from reviewlens.training.cnn import skip_gram_start
from reviewlens.training.course import Course
from reviewlens.training.encoder import encoder_folder
from reviewlens.training.labelled import Labelled
from reviewlens.training.loop import fit
from reviewlens.training.settings import NEW, TrainSettings
from reviewlens.training.tagging.dataset import TagDataset
from reviewlens.training.tagging.gated import DIMENSIONS, MOST_FEATURES, GatedNetwork
from reviewlens.training.tagging.network import NamedNetwork
from reviewlens.training.tagging.targets import Said, marked_tags, targets_of
from reviewlens.training.tagging.transformer import TransformerNetwork
from reviewlens.training.teacher import said_by

TRAINED = {"transformer-tagger": TransformerNetwork.trained, "cnn-tagger": GatedNetwork.trained}
PRUNING_REVIEWS = 1_000


def train(course: Course, rows: Labelled, teacher: Pipeline | None, folder: Path) -> Bundle:
    """A run that is cut short goes on from its last whole epoch, when it is started again."""
    settings, network = course.settings, _start(course)
    training, validation = _datasets(course, network, *_targets(course, rows, teacher))
    if isinstance(network, TransformerNetwork):
        network.to(course.device)
        training = replace(training, smoothness=settings.smoothness)
        if settings.prune:
            network.prune(training.sample(PRUNING_REVIEWS, network.recipe.batch_size), settings.prune)
    elif settings.prune:
        raise SettingsError("--prune is for a tagger that starts from a transformer.")
    recipe = replace(network.recipe, epochs=settings.epochs or network.recipe.epochs)
    checkpoint = _checkpoint(settings, network, training)
    trained = fit(network, training, validation, recipe, settings.seed, course.progress, checkpoint)
    bundle = trained.save(folder, course.manifest)
    checkpoint.unlink()
    return bundle


def _start(course: Course) -> NamedNetwork:
    """A tagger to go on from, an encoder to give heads to, or new convolutions."""
    name = course.settings.encoder or TAGGERS.get(course.manifest.languages[0], NEW)
    if name == NEW:
        features = course.features(SPELLINGS["grams"], least_count=2)[:MOST_FEATURES]
        embedding = skip_gram_start(course, Vocabulary(features, SPELLINGS["grams"]), DIMENSIONS)
        return GatedNetwork.new(features, embedding)
    path = BUILTIN / name if name in builtin_names() else Path(name).expanduser()
    if not (path / MANIFEST).exists():
        return TransformerNetwork.pretrained(encoder_folder(name))
    bundle = open_bundle(path)
    if bundle.manifest.family not in TRAINED:
        raise SettingsError(f"{name} is a bundle, but not a tagger. To learn from it, pass it as --teacher.")
    network = TRAINED[bundle.manifest.family](bundle)
    network.recipe = replace(network.recipe, learning_rate=network.fine_tuning * network.recipe.learning_rate)
    return network


def _targets(course: Course, rows: Labelled, teacher: Pipeline | None) -> tuple[FloatArray, FloatArray]:
    """(reviews, 4) sentiments and (words, columns) tags. The teacher reads the rows that have no marks."""
    marked: dict[int, FloatArray] = {}
    said: dict[int, Said] = {}
    for file in np.unique(rows.files):
        own = np.flatnonzero(rows.files == file).tolist()
        marks = {row: found for row in own if (found := rows.marks[row]) is not None}
        every = [mark for found in marks.values() for mark in found]
        opinions, topics = not every or any(m.opinion for m in every), any(m.topic for m in every)
        for row, found in marks.items():
            marked[row] = marked_tags(rows.documents[row], found, opinions=opinions, topics=topics)
        unmarked = [row for row in own if row not in marks][: course.settings.teacher_rows]
        if teacher and teacher.tagger and unmarked:
            documents = [rows.documents[row] for row in unmarked]
            taught = said_by(teacher, documents, course.settings.cache_dir, course.progress)
            said.update(zip(unmarked, taught, strict=True))
    sentiments, tables = [], []
    for row, (document, answer) in enumerate(zip(rows.documents, rows.answers, strict=True)):
        sentiment, table = targets_of(answer, marked.get(row), said.get(row), len(document.words))
        sentiments.append(sentiment)
        tables.append(table.astype(np.float16))
    return np.array(sentiments), np.concatenate(tables)


def _datasets(
    course: Course, network: NamedNetwork, sentiments: FloatArray, tags: FloatArray
) -> list[TagDataset]:
    """The training rows and the held-out ones. Of each review, only what the network can read at once."""
    words, counts = (
        network.tokenize(course.documents).clipped(network.max_tokens),
        word_counts(course.documents),
    )
    starts, tokens = edges(counts)[:-1], edges(words.lengths)
    fitting = tokens[1:] - tokens[starts].repeat(counts) <= network.max_tokens
    read = np.bincount(owners(counts), fitting).astype(np.int64)
    return [
        TagDataset(
            words,
            starts[part],
            read[part],
            [document.sentence_lengths for document in compress(course.documents, part)],
            sentiments[part],
            tags,
            course.weights[part] / course.weights[part].mean(),
            network.label_weight,
        )
        for part in (~course.held_out, course.held_out)
    ]


def _checkpoint(settings: TrainSettings, network: NamedNetwork, data: TagDataset) -> Path:
    """A file that only the very same run would choose."""
    run = sha256(repr(settings).encode())
    for array in data.words.ids, data.sentiments, data.tags, data.weights, *network.arrays().values():
        run.update(np.ascontiguousarray(array).data)
    return settings.cache_dir / "checkpoints" / f"{run.hexdigest()[:16]}.pt"
