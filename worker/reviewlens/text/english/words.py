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
    RATINGS,
    ROLES,
    SUBJECTS,
)
from reviewlens.text.english.open_classes import CLASSIFIERS, NOUNS, PLAIN_VERBS, VAGUE_NOUNS

Readings = dict[Role, str]  # Each part of speech that a spelling can be, with its lemma.

_OPEN_CLASSES: dict[str, Role] = {"ADJ": "quality", "NOUN": "noun", "VERB": "action", "ADV": "manner"}
_LOOKS_LIKE_QUALITY = re.compile(r".{2,}(?:[^ae]y|ous|ful+|less|[ai]ble|ish|ed|ive|est|ic|ing|[ae]nt)$|.*-")
_NOT_A_WORD = re.compile(r"[\d']|.$|.*[./]")  # Numbers, single letters and addresses.
_CORRECTED: dict[str, Readings] = {
    "like": {"function": "like", "action": "like"},
    "worth": {"quality": "worth"},
    "well": {"manner": "well"},
    "works": {"action": "work"},
    "broke": {"action": "break"},
    "fell": {"action": "fall"},
    **{word: {"quality": word} for word in ("best", "better", "worse", "worst", "ok", "okay", "favorite")},
}
_NEGATIONS = {"no": "no", "without": "no", "zero": "no", "never": "never"}
_ADVERBS = {"also", "just", "really", "still", "even", "always", "only", "definitely", "absolutely", "ever"}
_TAKE_A_GERUND = {"stop", "quit", "keep", "start"}
_LEAD_TO_OPINIONS = ("link", "degree", "negation", "conjunction")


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
            role = next(
                (r for r in _likeliest(lower, before, "" if follows else after) if r in readings), role
            )
        if lower in RATINGS and after in ("star", "stars"):
            role = "quality"
        elif lower == "not" and after == "only":
            role = "function"
        elif before and lower not in ROLES:
            if lower.endswith("ing") and before.role == "action" and before.opinion in _TAKE_A_GERUND:
                role = "auxiliary"
            elif names_stand_out and form.istitle() and before.role not in _LEAD_TO_OPINIONS:
                role = "noun"
        words.append(_word(form, lower, role))
        if follows:
            before = None
        elif lower not in _ADVERBS:
            before = words[-1]
    return words


def _likeliest(lower: str, before: Word | None, after: str) -> list[Role]:
    """The parts of speech to prefer between these two words of a clause."""
    previous, previous_role = (before.tokens[0], before.role) if before else ("", None)
    following = _readings(after).keys() if after else set()
    inflected = _readings(lower).get("action", lower) != lower
    takes_object = after in DETERMINERS or after in OBJECTS
    if previous in SUBJECTS or previous in MODALS or previous in ("never", "highly"):
        return ["action"]
    if previous_role == "negation" and previous not in COPULAS and previous != "no":
        return ["action"] if takes_object or lower == "like" else ["quality", "action"]
    if lower == "like":
        return ["function"]
    if after in COPULAS or (after in MODALS and after != "to"):
        return ["noun"]
    if previous in COPULAS or previous_role in ("degree", "manner"):
        return ["quality", "action"] if inflected else ["quality", "noun"]
    if previous in ("this", "that", "which") and inflected:
        return ["action"]
    if previous in DETERMINERS or previous in PREPOSITIONS or previous_role in ("quality", "detail"):
        ends_phrase = previous_role == "quality" and not following & {"noun", "quality"}
        return ["noun"] if ends_phrase else ["quality", "noun"]  # "a great fit"
    if takes_object or (inflected and lower[-3:] != "ing" and following & {"quality", "manner", "degree"}):
        return ["action"]  # "Love it", "works great"
    return ["action"] if previous_role == "noun" and (lower[-2:] == "ed" or following == {"manner"}) else []


@lru_cache(maxsize=1 << 16)
def _readings(lower: str) -> Readings:
    if lower in _CORRECTED:
        return _CORRECTED[lower]
    if lower.endswith("n't"):
        return {"negation": lower}
    if lower in ROLES:
        return {ROLES[lower]: lower}
    if _NOT_A_WORD.match(lower):
        return {"function": lower}
    from lemminflect import getAllLemmas

    bare = lower.removesuffix("'s")
    lemmas = getAllLemmas(bare)
    readings = {role: lemmas[tag][0] for tag, role in _OPEN_CLASSES.items() if tag in lemmas}
    if bare in NOUNS:
        noun = readings.get("noun", bare)
        return {"noun": noun, "action": readings["action"]} if "action" in readings else {"noun": noun}
    if bare.endswith("ly") and (not readings or "manner" in readings) and "noun" not in readings:
        return {"manner" if "quality" not in readings or bare == "poorly" else "quality": bare}
    return readings or {"quality" if _LOOKS_LIKE_QUALITY.match(bare) else "noun": bare}


@lru_cache(maxsize=1 << 16)
def _word(form: str, lower: str, role: Role) -> Word:
    lemma = _readings(lower).get(role, lower) if role in _OPEN_CLASSES.values() else ""
    if role == "quality" and lower in CLASSIFIERS:
        role = "detail"
    elif role == "action" and lemma in PLAIN_VERBS:
        role = "light"
    elif role == "noun" and lemma in VAGUE_NOUNS:
        lemma = ""
    negation = _NEGATIONS.get(lower, "not") if role == "negation" else ""
    return Word(form, (lower,), (lower,), role, lemma if role == "noun" else "", lemma, negation)
