"""An English word's part of speech and keyword, from its spelling and its neighbours."""

from functools import lru_cache

from reviewlens.text.document import Role, Word
from reviewlens.text.english.closed_classes import COPULAS, MODALS, ROLES, SUBJECTS, VAGUE_NOUNS

_OPEN_CLASSES: dict[str, Role] = {"ADJ": "quality", "NOUN": "noun", "VERB": "action", "ADV": "manner"}


def read_words(forms: list[str], breaks: list[int]) -> list[Word]:
    """The Word for each spelling of a text."""
    words, before = [], ""
    for form, follows in zip(forms, breaks, strict=True):
        lower = form.lower().replace("’", "'")
        readings = _readings(lower)
        role = next(iter(readings))
        if "action" in readings and (before in SUBJECTS or before in MODALS):
            role = "action"
        elif "quality" in readings and before in COPULAS:
            role = "quality"
        words.append(_word(form, lower, role))
        before = "" if follows else lower
    return words


@lru_cache(maxsize=1 << 16)
def _readings(lower: str) -> dict[Role, str]:
    if lower in ROLES:
        return {ROLES[lower]: lower}
    if lower.endswith("n't"):
        return {"negation": lower}
    if not lower[0].isalpha():
        return {"function": lower}
    from lemminflect import getAllLemmas

    lemmas = getAllLemmas(lower)
    return {role: lemmas[tag][0] for tag, role in _OPEN_CLASSES.items() if tag in lemmas} or {"noun": lower}


@lru_cache(maxsize=1 << 16)
def _word(form: str, lower: str, role: Role) -> Word:
    lemma = _readings(lower)[role]
    topic = lemma if role == "noun" and lemma not in VAGUE_NOUNS else ""
    return Word(form, (lower,), (lower,), role, topic, lemma if role in _OPEN_CLASSES.values() else "")
