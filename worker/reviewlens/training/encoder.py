"""Fine-tuning a transformer encoder as a document classifier."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel
from transformers.utils import logging

from reviewlens.arrays import edges
from reviewlens.errors import ModelError
from reviewlens.models.bundle import Bundle, save_bundle
from reviewlens.models.hub import download
from reviewlens.models.model import Rows
from reviewlens.models.subwords import TOKENIZER, Subwords, read_tokenizer
from reviewlens.models.transformer.checkpoint import ARCHITECTURES
from reviewlens.models.transformer.convert import convert, convertible
from reviewlens.settings import Scope
from reviewlens.training.course import Course
from reviewlens.training.loop import Recipe

MOST_TOKENS = 256  # Of each review, in training.
RECIPE = Recipe(epochs=4, batch_size=16, learning_rate=5e-5, weight_decay=0.01, least_steps=30)


class Encoder(nn.Module):
    """Gives a transformers model the very tokens that the worker will give it."""

    def __init__(self, model: PreTrainedModel, subwords: Subwords) -> None:
        super().__init__()
        self.model = model
        self._prefix, self._suffix = subwords.prefix, subwords.suffix

    def forward(self, rows: Rows) -> Tensor:
        texts = [
            torch.tensor([*self._prefix, *ids.tolist(), *self._suffix], device=self.model.device)
            for ids in np.split(rows.ids, edges(rows.lengths)[1:-1])
        ]
        ids = nn.utils.rnn.pad_sequence(texts, batch_first=True, padding_value=-1)
        padded = ids.masked_fill(ids < 0, self.model.config.pad_token_id or 0)
        logits: Tensor = self.model(input_ids=padded, attention_mask=ids >= 0).logits
        return logits.cpu()


def encoder_folder(name: str) -> Path:
    """The files of a hub model, or a folder of them."""
    source = Path(name) if Path(name).exists() else download(name)
    if not convertible(source):
        raise ModelError(
            f"{name} cannot be fine-tuned. It needs a model.safetensors, and a config.json with one of the "
            f"types {', '.join(ARCHITECTURES)}."
        )
    return source


def train(course: Course, folder: Path) -> Bundle:
    source, manifest = encoder_folder(str(course.settings.encoder)), course.manifest
    logging.set_verbosity_error()  # It warns that the classifier is new, which is the point.
    logging.disable_progress_bar()
    model = AutoModelForSequenceClassification.from_pretrained(
        source,
        num_labels=len(manifest.labels),
        id2label=dict(enumerate(manifest.labels)),
        label2id={label: index for index, label in enumerate(manifest.labels)},
        problem_type="single_label_classification",  # The manifest has the real task.
        ignore_mismatched_sizes=True,
        use_safetensors=True,
        dtype=torch.float32,
    )
    tokenizer = read_tokenizer(source)
    subwords = Subwords(tokenizer)
    most = min(MOST_TOKENS, model.config.max_position_embeddings - 4)  # Special tokens, and RoBERTa's offset.
    reviews = course.whole_reviews(subwords.tokenize(course.documents)).clipped(most)
    tuned = course.teach(Encoder(model, subwords).to(course.device), reviews, RECIPE)

    with TemporaryDirectory(dir=folder.parent) as checkpoint:
        tuned.model.save_pretrained(checkpoint)
        tokenizer.save(str(Path(checkpoint, TOKENIZER)))
        converted = convert(Path(checkpoint), folder, manifest.name).manifest
    scope: Scope = "sentence" if manifest.task == "sentiment" else "review"
    manifest = replace(manifest, family=converted.family, config=converted.config, scope=scope)
    return save_bundle(folder, manifest, list(converted.files))
