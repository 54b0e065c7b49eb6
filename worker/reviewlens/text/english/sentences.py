"""English sentences, clauses and words."""

import re

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Document, run_lengths
from reviewlens.text.english.closed_classes import ABBREVIATIONS, ROLES, SUBJECTS, UNITS
from reviewlens.text.english.words import read_word
from reviewlens.text.visible import outline, visible

_WORD = re.compile(
    r"""(?:https?://|www\.)[!-~]{0,200}[A-Za-z0-9/]
    | (?:[A-Za-z]\.){1,5}[A-Za-z](?![^\W_])                # e.g, U.S
    | (?<=\ )'(?:s|re|ve|ll|d|m)(?=\ )                     # it 's
    | [^\W_]{1,40} (?: (?: ['’`*\xad-] | (?<=\d)[.,:/](?=\d) | (?<=[A-Z])&(?=[A-Z]) ) [^\W_]{1,40} ){0,5}
    """,
    re.VERBOSE,
)
_STOP = re.compile(r"[.!?…。؟।]")
_PAUSE = re.compile(r"[,;:()\[\]{}—–、|•\n]|--| -|- ")
_OPEN_CLAUSES = {"i", "we", "they", "i'm", "i've", "it's", "since", "when", "if", "until", "which"}
_REPORTING_VERBS = {"think", "say", "believe", "know", "feel", "sure"}  # Their negation reaches what follows.
_NEW_SUBJECT = SUBJECTS | {"the", "my", "this", "their", "there", "it's", "i'm", "its", "then", "now"}


def segment_english(text: str, language: str) -> Document:
    """Cut a text at its spaces and punctuation."""
    shown, origins = outline(text)
    spans = [match.span() for match in _WORD.finditer(shown)]
    starts = [origins[start] for start, _ in spans]
    ends = [origins[end] for _, end in spans]
    forms = [visible(text[start:end]).replace("\xad", "") for start, end in zip(starts, ends, strict=True)]
    breaks = [SENTENCE_END] * len(spans)
    for index in range(len(spans) - 1):
        gap = shown[spans[index][1] : spans[index + 1][0]]
        opens = index == 0 or breaks[index - 1] == SENTENCE_END
        follows = NOTHING if gap == " " else _punctuated(forms[index], gap, forms[index + 1], opens)
        breaks[index] = follows or _joined(forms[index].lower(), forms[index + 1 : index + 3])
    return Document(text, language, list(map(read_word, forms)), starts, ends, *run_lengths(breaks))


def _punctuated(before: str, gap: str, after: str, opens_sentence: bool) -> int:
    """What the marks between two words end."""
    if "\n" in gap and (gap.strip(" ,") != "\n" or not after[0].islower()):  # Not a wrapped line.
        return SENTENCE_END
    if gap.rstrip(" ") == "." and _takes_a_dot(before, gap, after, opens_sentence):
        return NOTHING
    if _STOP.search(gap):
        trails_on = after[0].islower() and (".." in gap or "…" in gap or gap.rstrip()[-1] in ')"”')
        return CLAUSE_END if trails_on else SENTENCE_END
    return CLAUSE_END if _PAUSE.search(gap.replace("\n", " ")) else NOTHING


def _takes_a_dot(before: str, gap: str, after: str, opens_sentence: bool) -> bool:
    lower = before.lower()
    if lower in ABBREVIATIONS or (gap == "." and after in ("com", "net", "org")):
        return True
    if lower in UNITS or "." in before:
        return not after[0].isupper() and not before[0].isdigit()
    if before.isdigit():
        return opens_sentence and len(before) < 3  # An item of a list.
    return len(before) == 1 and before.isupper() and after.lower() not in ROLES  # An initial.


def _joined(before: str, following: list[str]) -> int:
    """Whether the next words open a clause with no comma before it."""
    first = following[0].lower()
    if first in ("and", "so"):
        return CLAUSE_END if following[-1].lower() in _NEW_SUBJECT else NOTHING
    if first in _OPEN_CLAUSES:
        return NOTHING if before in ROLES or before in _REPORTING_VERBS else CLAUSE_END
    return CLAUSE_END if ROLES.get(first) == "conjunction" else NOTHING
