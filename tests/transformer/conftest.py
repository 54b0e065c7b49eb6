import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from reviewlens.models.load import load_model
from reviewlens.models.runtime import CPU, Runtime
from reviewlens.models.transformer.graphs import CALIBRATION
from tests.tiny import VOCABULARY

SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def write_tokenizer(kind, folder):
    """Each architecture's own kind of tokenizer, in the files that its oldest checkpoints have."""
    if kind in ("bert", "distilbert"):
        (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    elif kind == "roberta":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=SPECIALS, initial_alphabet=alphabet)
        tokenizer.train_from_iterator(CALIBRATION, trainer)
        tokenizer.model.save(str(folder))
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=200, special_tokens=SPECIALS, unk_token="<unk>")
        tokenizer.train_from_iterator(CALIBRATION, trainer)
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
        tokenizer.save(str(folder / "tokenizer.json"))


@pytest.fixture(scope="session", params=["bert", "distilbert", "roberta", "xlm-roberta"])
def checkpoint(request, tmp_path_factory):
    """A folder, and the small random transformers model and tokenizer that are saved in it."""
    kind, folder = request.param, tmp_path_factory.mktemp(request.param)
    sizes = {"hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 4, "vocab_size": 400}
    sizes["hidden_dim" if kind == "distilbert" else "intermediate_size"] = 96
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, num_labels=3, max_position_embeddings=130, **sizes)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    for (
        name,
        parameter,
    ) in model.named_parameters():  # Stock biases are 0 and gains 1, which would hide faults.
        parameter.data += torch.randn_like(parameter) * (0.3 if "embeddings" in name else 0.08)
    model.save_pretrained(folder)
    write_tokenizer(kind, folder)
    return folder, model, transformers.AutoTokenizer.from_pretrained(folder)


@pytest.fixture
def load(tmp_path):
    def load(name, precision="fp32", *, pads=False, threads=1):
        return load_model(str(name), Runtime(CPU, precision, threads, tmp_path / "cache", pads))

    return load
