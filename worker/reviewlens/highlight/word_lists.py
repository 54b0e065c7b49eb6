"""A shop's own say in its keywords: words to leave out, and words that mean the same."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from reviewlens.errors import SettingsError
from reviewlens.highlight.keywords import forms_of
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
    language = language_of(entry, None)
    words, forms = segment(entry, language, casual=True).words, forms_of(language)
    found = {" ".join(word.form.lower() for word in words)}
    # 배송빠름, 안좋다 and "not good" say more than one of their stems does, so they must not stand for it.
    if all(word.opinion or word.topic for word in words) and not any(map(_says_more, words)):
        found |= {forms.opinion(words, 0, len(words)) if words else "", forms.topic(words)}
    return found - {""}


def _says_more(word: Word) -> bool:
    return bool(word.negation) or len({word.topic, word.opinion} - {""}) > 1
