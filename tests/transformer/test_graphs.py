import numpy as np
import pytest
import torch
import transformers

from reviewlens.models import batching
from reviewlens.models.load import load_model
from reviewlens.models.model import Rows
from reviewlens.models.runtime import choose_runtime
from reviewlens.models.transformer import graphs
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from tests.data import rows
from tests.oracles import DISTILBERT, attnlrp, relative_error

TEXTS = [
    "Great!",
    "not bad at all",
    "The soup was cold, but the waiter was kind.",
    "It broke on day 2. Awful",
]


def whole(model, texts):
    words = [model.tokenize([segment(text, "en")]) for text in texts]
    return Rows.joined([Rows(text.ids, np.array([len(text.ids)])) for text in words])


def expected_logits(model, tokenizer, texts):
    with torch.no_grad():
        return np.concatenate([model(**tokenizer(text, return_tensors="pt")).logits for text in texts])


@pytest.fixture(autouse=True)
def small_gpu_shapes(monkeypatch):
    monkeypatch.setattr(batching, "GPU_TOKENS", (128, 256))


@pytest.mark.parametrize(
    ("precision", "pads", "tolerance"),
    [("fp32", False, 1e-3), ("fp32", True, 1e-3), ("fp16", True, 5e-3), ("int8", False, 0.03)],
)
def test_logits_match_transformers(checkpoint, load, precision, pads, tolerance):
    folder, reference, tokenizer = checkpoint
    model = load(folder, precision, pads=pads)
    expected = expected_logits(reference, tokenizer, TEXTS)
    assert np.ptp(expected, axis=0).max() > 0.05
    np.testing.assert_allclose(model.logits(whole(model, TEXTS)), expected, atol=tolerance)


@pytest.mark.parametrize(
    ("precision", "pads", "tolerance"), [("fp32", False, 1e-3), ("fp16", True, 1e-3), ("int8", False, 0.15)]
)
def test_lrp_matches_autograd(checkpoint, load, precision, pads, tolerance):
    folder, reference, tokenizer = checkpoint
    model = load(folder, precision, pads=pads)
    directions = np.random.default_rng(0).normal(size=(len(TEXTS), 3))
    expected = []
    for text, direction in zip(TEXTS, torch.tensor(directions), strict=True):
        ids = tokenizer(text, return_tensors="pt").input_ids
        expected.append(attnlrp(reference, ids, torch.ones_like(ids), direction)[1][0, 1:-1])
    _, relevance = model.relevance(whole(model, TEXTS), directions)
    assert relative_error(relevance, np.concatenate(expected)) < tolerance


def test_longest_row_and_empty_row_run(checkpoint, load):
    model = load(checkpoint[0])
    longest = Rows(np.full(model.max_tokens, 7), np.array([model.max_tokens, 0]))
    assert np.isfinite(model.logits(longest)).all()


def test_unsigned_weights_give_the_same_logits(tiny_folder, load, monkeypatch):
    signed = load(tiny_folder, "int8")
    monkeypatch.setattr(graphs, "signed_weights_are_exact", lambda runtime: False)
    unsigned = load(tiny_folder, "int8")
    np.testing.assert_allclose(
        unsigned.logits(whole(signed, TEXTS)), signed.logits(whole(signed, TEXTS)), atol=1e-5
    )


def distilbert(precision, threads=1):
    return load_model(
        DISTILBERT, choose_runtime(ExplainSettings(device="cpu", precision=precision, threads=threads))
    )


def test_distilbert_matches_transformers_on_real_reviews():
    texts = [row["text"] for row in rows("aste_14lap", "dev", 60)]
    texts += [
        " ".join(row["text"].split()[:60]) for row in rows("amazon", "train", 40) if "<" not in row["text"]
    ]
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()
    expected = expected_logits(reference, transformers.AutoTokenizer.from_pretrained(DISTILBERT), texts)
    exact, quick = distilbert("fp32"), distilbert("int8")
    np.testing.assert_allclose(exact.logits(whole(exact, texts)), expected, atol=1e-3)
    errors = np.diff(quick.logits(whole(quick, texts))) - np.diff(expected)
    assert np.sqrt(np.mean(errors**2)) < 0.2


def test_int8_rows_give_the_same_bits_in_any_company():
    random = np.random.default_rng(0)
    lengths = random.integers(0, 6, 60)
    batch, directions = (
        Rows(random.integers(1_000, 9_000, lengths.sum()), lengths),
        np.tile([-1.0, 1.0], (60, 1)),
    )
    together, apart = distilbert("int8", threads=2), distilbert("int8")
    singles = [batch.take(np.array([row])) for row in range(60)]
    assert np.array_equal(together.logits(batch), np.concatenate([apart.logits(row) for row in singles]))
    relevance = [apart.relevance(row, directions[:1])[1] for row in singles]
    assert np.array_equal(together.relevance(batch, directions)[1], np.concatenate(relevance))
