import shutil

import numpy as np
import orjson
import pytest
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file, save_file

from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.errors import ModelError
from reviewlens.models import hub
from reviewlens.models.description import describe
from reviewlens.models.graph import Graph
from reviewlens.models.runtime import CUDA, choose_runtime
from reviewlens.text import segment
from tests.tiny import VOCABULARY, tiny_transformer
from tests.transformer.test_graphs import TEXTS, expected_logits, whole


@pytest.mark.parametrize(
    ("labels", "task", "polarity"),
    [
        (["POSITIVE", "NEGATIVE"], "sentiment", (1, -1)),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], "sentiment", (-1, -1, 0, 1, 1)),
        (["Very Negative", "neutral", "very_positive"], "sentiment", (-1, 0, 1)),
        (["LABEL_0", "LABEL_1"], "multiclass", ()),
        (["positive", "negative", "spam"], "multiclass", ()),
    ],
)
def test_labels_decide_the_task(labels, task, polarity):
    config = {"id2label": {str(index): label for index, label in enumerate(labels)}}
    manifest = describe("model", "transformer", config, len(labels), ("en",))
    assert (manifest.task, manifest.polarity) == (task, polarity)


def without_classifier(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {name: w for name, w in weights.items() if "classifier" not in name}, folder / "model.safetensors"
    )


def overflowing(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(weights | {"classifier.bias": np.float32([np.inf, 0])}, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("options", "damage", "cause"),
    [
        ({"model_type": "gpt2"}, None, "of the type gpt2"),
        ({"hidden_act": "silu"}, None, "activation silu"),
        ({"position_embedding_type": "relative_key"}, None, "relative or causal"),
        ({"labels": ["score"]}, None, "regression"),
        ({}, overflowing, "not finite"),
        ({}, without_classifier, "not a trained sequence classifier"),
        ({}, lambda folder: (folder / "model.safetensors").unlink(), "Pickled weights are not read"),
        ({}, lambda folder: (folder / "model.safetensors").write_bytes(b"junk"), "is damaged"),
        ({}, lambda folder: (folder / "vocab.txt").unlink(), "no tokenizer.json"),
        ({}, lambda folder: (folder / "config.json").write_text("{"), "is not JSON"),
        ({}, lambda folder: (folder / "config.json").unlink(), "is not a model"),
        ({}, shutil.rmtree, "There is no model at"),
    ],
)
def test_unsupported_model_is_refused_with_the_cause(tmp_path, load, options, damage, cause):
    folder = tiny_transformer(tmp_path / "model", **options)
    if damage:
        damage(folder)
    with pytest.raises(ModelError, match=cause):
        load(folder)


def test_changed_folder_is_converted_again(tmp_path, load):
    digests = {load(tiny_transformer(tmp_path / "model", seed)).bundle.ref.digest for seed in (1, 2, 1)}
    assert len(digests) == 2


def test_hub_is_asked_only_once(tiny_folder, load, monkeypatch):
    asked = []
    monkeypatch.setattr(hub, "download", lambda name: asked.append(name) or tiny_folder)
    assert load("someone/model").bundle.ref == load("someone/model").bundle.ref
    assert asked == ["someone/model"]


def test_bfloat16_shards_are_read(checkpoint, load, tmp_path):
    folder, _, tokenizer = checkpoint
    halved = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.bfloat16)
    halved.save_pretrained(tmp_path / "halved", max_shard_size="100KB")
    tokenizer.save_pretrained(tmp_path / "halved")
    model = load(tmp_path / "halved")
    expected = expected_logits(halved.float(), tokenizer, TEXTS)
    np.testing.assert_allclose(model.logits(whole(model, TEXTS)), expected, atol=1e-3)


def test_special_tokens_in_a_review_are_text(tiny_folder, load):
    ids = load(tiny_folder).tokenize([segment("good [SEP] bad [MASK]", "en")]).ids
    assert not {VOCABULARY.index("[SEP]"), VOCABULARY.index("[MASK]")} & set(ids.tolist())


def test_cuda_without_a_gpu_is_refused():
    if choose_runtime(ExplainSettings()).provider == CUDA:
        pytest.skip("there is a GPU")
    with pytest.raises(ModelError, match="no working GPU"):
        Explainer(ExplainSettings(device="cuda"))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """An architecture that is not converted, exported by torch."""
    folder = tmp_path_factory.mktemp("electra")
    sizes = {"hidden_size": 32, "embedding_size": 16, "intermediate_size": 32, "num_hidden_layers": 1}
    labels = {0: "negative", 1: "positive"}
    config = transformers.ElectraConfig(
        vocab_size=len(VOCABULARY), initializer_range=0.3, id2label=labels, **sizes
    )
    torch.manual_seed(0)
    model = transformers.ElectraForSequenceClassification(config).eval()
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    ids, names = torch.ones((2, 5), dtype=torch.int64), ["input_ids", "attention_mask"]
    axes = {name: {0: "rows", 1: "length"} for name in names}
    torch.onnx.export(
        model, (ids, ids), folder / "model.onnx", input_names=names, dynamic_axes=axes, dynamo=False
    )
    return folder, model, transformers.AutoTokenizer.from_pretrained(folder)


@pytest.mark.parametrize("file", ["", "model.onnx"])
def test_own_onnx_file_matches_transformers(exported, load, file):
    folder, reference, tokenizer = exported
    model = load(folder / file)
    assert model.bundle.manifest.task == "sentiment"
    np.testing.assert_allclose(
        model.logits(whole(model, TEXTS)), expected_logits(reference, tokenizer, TEXTS), atol=1e-3
    )


def test_own_stock_int8_graph_does_not_depend_on_its_batch(exported):
    graph = exported[0] / "quantised.onnx"
    quantize_dynamic(exported[0] / "model.onnx", graph)
    reviews = [Review(index, text) for index, text in enumerate(TEXTS)]
    settings = ExplainSettings(model=(str(graph),), device="cpu")
    assert Explainer(settings).explain(reviews)[1:2] == Explainer(settings).explain(reviews[1:2])


def test_own_graph_with_other_inputs_is_refused(tmp_path, load):
    graph = Graph()
    (tmp_path / "model.onnx").write_bytes(graph.serialize(y=graph.input("pixels", np.float32, "rows", 3)))
    (tmp_path / "vocab.txt").write_text("\n".join(VOCABULARY))
    (tmp_path / "config.json").write_bytes(orjson.dumps({}))
    with pytest.raises(ModelError, match="takes pixels"):
        load(tmp_path / "model.onnx")
