"""A Hugging Face tokenizer that says which word each token belongs to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import regex
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from reviewlens.arrays import IntArray
from reviewlens.errors import ModelError
from reviewlens.models.description import read_json
from reviewlens.models.model import Rows
from reviewlens.text import pieces
from reviewlens.text.document import Document

TOKENIZER = "tokenizer.json"
HANGUL = regex.compile(r"\p{Hangul}")
LEAST_KOREAN_TOKENS = 500  # English vocabularies hold under 100, and multilingual ones thousands.


class Subwords:
    """Rows hold no special tokens. `prefix` and `suffix` are the ones that the model wants around a row."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text.
        probe = tokenizer.encode("a")
        inside = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.prefix: list[int] = probe.ids[: inside[0]]
        self.suffix: list[int] = probe.ids[inside[-1] + 1 :]
        masks = map(tokenizer.token_to_id, ("[MASK]", "<mask>"))
        self.mask_id: int | None = next((mask for mask in masks if mask is not None), None)

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row a word, with the word's punctuation."""
        ids, lengths = [], []
        for document in documents:
            words = pieces(document)
            encoding = self._tokenizer.encode("".join(words), add_special_tokens=False)
            # A token's end places it: its start may be the space before the word.
            token_ends = np.array([end for _, end in encoding.offsets], np.int64)
            word_ends = np.cumsum([len(word) for word in words])
            ids += encoding.ids
            lengths.append(np.bincount(np.searchsorted(word_ends, token_ends), minlength=len(words)))
        return Rows(np.array(ids, np.int64), np.concatenate(lengths))

    def encode(self, text: str) -> IntArray:
        """With the special tokens."""
        return np.array(self._tokenizer.encode(text).ids, np.int64)


def languages_of(tokenizer: Tokenizer) -> tuple[str, ...]:
    """English, and Korean if the vocabulary has it. LANGUAGE=MODEL overrides this."""
    tokens = ([token_id] for token_id in range(tokenizer.get_vocab_size()))
    korean = sum(HANGUL.search(text) is not None for text in tokenizer.decode_batch(list(tokens)))
    return ("en", "ko") if korean >= LEAST_KOREAN_TOKENS else ("en",)


def read_tokenizer(folder: Path) -> Tokenizer:
    """From `tokenizer.json`, or from the vocabulary files of BERT or RoBERTa."""
    config = read_json(folder / "tokenizer_config.json")
    try:
        if (folder / TOKENIZER).exists():
            return Tokenizer.from_file(str(folder / TOKENIZER))
        if (folder / "vocab.txt").exists():
            return _word_pieces(folder, config)
        if (folder / "merges.txt").exists():
            return _byte_pairs(folder, config)
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(f"The tokenizer in {folder} cannot be read: {error}") from error
    raise ModelError(
        f"{folder} has no {TOKENIZER}. transformers writes one with `tokenizer.save_pretrained`."
    )


def _word_pieces(folder: Path, config: dict[str, Any]) -> Tokenizer:
    kind = config.get("tokenizer_class", "BertTokenizer")
    if kind.removesuffix("Fast") not in ("BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer"):
        raise ValueError(f"{kind} needs a {TOKENIZER}.")
    tokenizer = Tokenizer(models.WordPiece.from_file(str(folder / "vocab.txt"), unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=config.get("tokenize_chinese_chars", True),
        strip_accents=config.get("strip_accents"),
        lowercase=config.get("do_lower_case", True),
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(*_specials(tokenizer, "[SEP]", "[CLS]"))
    return tokenizer


def _byte_pairs(folder: Path, config: dict[str, Any]) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=config.get("add_prefix_space", False))
    tokenizer.post_processor = processors.BertProcessing(*_specials(tokenizer, "</s>", "<s>"))
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _specials(tokenizer: Tokenizer, *tokens: str) -> list[tuple[str, Any]]:
    return [(token, tokenizer.token_to_id(token)) for token in tokens]
