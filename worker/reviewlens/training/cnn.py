"""Training the CNN: its vocabulary and its skip-gram start."""

from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import torch
from gensim.models import Word2Vec
from torch import Tensor

from reviewlens.models.bundle import Bundle
from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.models.weights import save_weights
from reviewlens.settings import Scope
from reviewlens.training.cnn_designs import DESIGNS, MOST_FEATURES
from reviewlens.training.cnn_network import CnnNetwork
from reviewlens.training.course import Course

SHORT_TEXT_WORDS = 50
SKIP_GRAM_TOKENS = 15_000_000  # Read in all, over as many passes as that takes, up to SKIP_GRAM_PASSES.
SKIP_GRAM_PASSES = 30


def train(course: Course, folder: Path) -> Bundle:
    """Korean words are read as morphemes and character n-grams, and the words of other languages whole."""
    documents, manifest = course.training_documents, course.manifest
    kind = "subwords" if "ko" in manifest.languages else "words"
    short = median(len(document.words) for document in documents) < SHORT_TEXT_WORDS
    shape, recipe = DESIGNS[kind, course.settings.layers or (1 if short else 2)]

    features = course.features(SPELLINGS[kind], least_count=2)[: MOST_FEATURES[kind]]
    vocabulary = Vocabulary(features, SPELLINGS[kind])
    network = CnnNetwork(skip_gram_start(course, vocabulary, shape.dimensions), shape, len(manifest.labels))
    network = course.teach(network, course.whole_reviews(vocabulary.tokenize(course.documents)), recipe)

    scope: Scope = "sentence" if manifest.task == "sentiment" and short else "review"
    config = {"spelling": kind, "word_weight": course.settings.word_weight}
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return save_weights(folder, replace(manifest, family="cnn", scope=scope, config=config), features, arrays)


def skip_gram_start(course: Course, vocabulary: Vocabulary, dimensions: int) -> Tensor:
    """Skip-gram vectors for words and morphemes, and small random ones for n-grams and marks."""
    texts = [
        [token for word in document.words for token in word.tokens if token in vocabulary.ids]
        for document in course.training_documents
    ]
    embedding = torch.randn(len(vocabulary.features) + 1, dimensions) * 0.02
    embedding[NOTHING] = 0
    if tokens := sum(map(len, texts)):
        bar = course.progress.add_task("Skip-gram vectors", total=None)
        passes = min(-(-SKIP_GRAM_TOKENS // tokens), SKIP_GRAM_PASSES)
        vectors = Word2Vec(  # One worker, since more would race and the result would not be repeatable.
            texts,
            vector_size=dimensions,
            sg=1,
            sample=1e-4,
            min_count=1,
            epochs=passes,
            workers=1,
            seed=course.settings.seed,
        ).wv
        centred = vectors.vectors - vectors.vectors.mean(axis=0)
        rows = [vocabulary.ids[token] for token in vectors.index_to_key]
        embedding[rows] += torch.from_numpy(centred * 0.15 / np.maximum(centred.std(), 1e-6))
        course.progress.remove_task(bar)
    return embedding
