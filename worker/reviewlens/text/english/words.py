"""An English word's part of speech and keywords, from a dictionary of inflections and its two neighbours."""

import re
from functools import lru_cache

from reviewlens.text.document import Role, Word
from reviewlens.text.english.closed_classes import (
    COPULAS,
    DETERMINERS,
    MODALS,
    OBJECTS,
    PREPOSITIONS,
    ROLES,
    SUBJECTS,
    VAGUE_NOUNS,
)

Readings = dict[Role, str]  # Each part of speech that a spelling can be, with its lemma.

_OPEN_CLASSES: dict[str, Role] = {"ADJ": "quality", "NOUN": "noun", "VERB": "action", "ADV": "manner"}
_LOOKS_LIKE_QUALITY = re.compile(r".{2,}(?:[^ae]y|ous|ful+|less|[ai]ble|ish|ed|ive|est|ic|ing)$|.*-")
_NOT_A_WORD = re.compile(r"[\d']|.$|.*[./]")  # Numbers, single letters and addresses.
_LEAD_TO_OPINIONS = ("link", "degree", "negation", "conjunction")
_OWN_KEYWORDS = {"best", "better", "worse", "worst"}
_CORRECTED: dict[str, list[Role]] = {
    "like": ["function", "action"],
    "worth": ["quality"],
    "well": ["manner"],
    **{noun: ["noun"] for noun in ("side", "part", "cream", "material", "plastic", "video", "front", "nuts")},
}
_NEGATIONS = {"no": "no", "without": "no", "zero": "no", "never": "never"}


def read_words(forms: list[str], breaks: list[int]) -> list[Word]:
    """The Word for each spelling of a text, given what follows each."""
    lowered = [form.lower().replace("’", "'").replace("`", "'") for form in forms]
    names_stand_out = 3 * sum(map(str.istitle, forms)) < len(forms)  # Not In Title Case.
    words: list[Word] = []
    before: Word | None = None
    for form, lower, after, follows in zip(forms, lowered, [*lowered[1:], ""], breaks, strict=False):
        readings = _readings(lower)
        role = next(iter(readings))
        if len(readings) > 1:
            role = _choose(lower, readings, before, "" if follows else after)
        if names_stand_out and before and before.role not in _LEAD_TO_OPINIONS and form.istitle():
            role = "noun" if role in ("quality", "action", "manner") else role
        words.append(_word(form, lower, role))
        if follows:
            before = None
        elif lower not in ("also", "just", "really", "still", "even", "always", "only"):
            before = words[-1]
    return words


def _choose(lower: str, readings: Readings, before: Word | None, after: str) -> Role:
    previous, previous_role = (before.tokens[0], before.role) if before else ("", None)
    following = _readings(after) if after else {}
    after_subject = previous in SUBJECTS or previous in MODALS or previous in ("never", "highly")
    after_negated_verb = previous_role == "negation" and previous not in COPULAS and previous != "no"
    in_noun_phrase = previous in DETERMINERS or previous in PREPOSITIONS or previous_role == "quality"
    takes_object = after in DETERMINERS or after in OBJECTS
    order: list[Role] = ["quality", "noun", "action"]
    if lower == "like":
        return "action" if after_subject or after_negated_verb else "function"
    if after_subject and lower not in _OWN_KEYWORDS:
        order = ["action", "quality", "noun"]
    elif after in COPULAS or after in MODALS - {"to"}:
        order = ["noun", "quality"] if lower not in _OWN_KEYWORDS else order
    elif after_negated_verb or previous in COPULAS or previous_role in ("degree", "manner"):
        order = ["quality", "action", "noun"] if previous != "not" or not takes_object else ["action"]
    elif in_noun_phrase:
        ends_phrase = previous_role == "quality" and "noun" not in following and "quality" not in following
        order = ["noun", "quality"] if ends_phrase and lower not in _OWN_KEYWORDS else order
    elif takes_object or (
        readings.get("action", lower) != lower and following.keys() & {"quality", "manner"}
    ):
        order = ["action", "quality", "noun"]  # "Love it", "works great"
    elif previous_role in ("noun", "link") and lower.endswith(("ed", "ing")):
        order = ["action", "quality", "noun"]
    return next((role for role in order if role in readings), next(iter(readings)))


@lru_cache(maxsize=1 << 16)
def _readings(lower: str) -> Readings:
    if lower in _CORRECTED:
        return dict.fromkeys(_CORRECTED[lower], lower)
    if lower.endswith("n't"):
        return {"negation": lower}
    if lower in ROLES:
        return {ROLES[lower]: lower}
    if _NOT_A_WORD.match(lower):
        return {"function": lower}
    from lemminflect import getAllLemmas

    bare = lower.removesuffix("'s")
    lemmas = getAllLemmas(bare)
    known = {role: lemmas[tag][0] for tag, role in _OPEN_CLASSES.items() if tag in lemmas}
    return known or {"manner" if bare.endswith("ly") else _guess(bare): bare}


def _guess(unknown: str) -> Role:
    return "quality" if _LOOKS_LIKE_QUALITY.match(unknown) else "noun"


@lru_cache(maxsize=1 << 16)
def _word(form: str, lower: str, role: Role) -> Word:
    lemma = lower if lower in _OWN_KEYWORDS else _readings(lower).get(role, lower)
    if role not in _OPEN_CLASSES.values() or (role == "noun" and lemma in VAGUE_NOUNS):
        lemma = ""
    negation = _NEGATIONS.get(lower, "not") if role == "negation" else ""
    return Word(form, (lower,), (lower,), role, lemma if role == "noun" else "", lemma, negation)
