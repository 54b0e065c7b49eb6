"""A shop's own say in its keywords: words to leave out, and words that mean the same."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from reviewlens.errors import SettingsError
from reviewlens.text import Word, language_of, segment


class WordLists:
    """An entry stands for its word in any case or form: "Batteries" for battery, 좋아요 for 좋다."""

    def __init__(self, blocked: Iterable[str], synonyms: Mapping[str, list[str]]) -> None:
        self._blocked = {form for entry in blocked for form in _forms(entry)}
        self._names: dict[str, str] = {}
        for name, others in synonyms.items():
            for form in set().union(*map(_forms, [name, *others])):
                if (first := self._names.setdefault(form, name)) != name:
                    raise SettingsError(f'--synonyms lists "{form}" under both "{first}" and "{name}".')

    def rename(self, keyword: str) -> str:
        """The name that a keyword counts under, or "" if it is blocked or holds a blocked word."""
        parts = keyword.split()
        name = self._names.get(keyword) or " ".join(dict.fromkeys(self._names.get(p, p) for p in parts))
        spans = (parts[start:end] for end in range(len(parts) + 1) for start in range(end))
        return name if self._blocked.isdisjoint([name.lower(), *map(" ".join, spans)]) else ""


def read_word_lists(block_list: Path | None, synonyms: Path | None) -> WordLists:
    """Read a file of one word or phrase a line, where # starts a comment, and a TOML table of lists."""
    blocked = [line.partition("#")[0] for line in _read(block_list, "--block-list").splitlines()]
    try:
        table = msgspec.convert(tomllib.loads(_read(synonyms, "--synonyms")), dict[str, list[str]])
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        example = 'delivery = ["shipping"] or "배송" = ["택배"]'
        raise SettingsError(f"--synonyms {synonyms} must have lines like {example}: {error}") from error
    return WordLists(blocked, table)


def _read(path: Path | None, flag: str) -> str:
    try:
        return path.read_text("utf-8-sig") if path else ""
    except OSError as error:
        raise SettingsError(f"{flag} {path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{flag} {path} is not UTF-8. Save it as UTF-8.") from error


def _forms(entry: str) -> set[str]:
    """An entry as it was written, and as a keyword."""
    words = segment(entry, language_of(entry, None)).words
    return {" ".join(word.form.lower() for word in words), " ".join(map(_keyword, words))} - {""}


def _keyword(word: Word) -> str:
    # 배송빠름 and 안좋다 say more than their stems do, so they must not stand for 빠르다 and 좋다.
    stems = {word.topic, word.opinion} - {""}
    return stems.pop() if len(stems) == 1 and not word.negation else word.form.lower()
