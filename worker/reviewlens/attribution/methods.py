"""Sets up the attribution method that the settings ask for, or says why it cannot work on a model."""

from pathlib import Path

import numpy as np

from reviewlens.attribution.absence import Absence, Deleted, Masked, Replaced
from reviewlens.attribution.games import Games
from reviewlens.attribution.passages import Attributor
from reviewlens.attribution.tracing import Tracing
from reviewlens.errors import SettingsError
from reviewlens.messages import MAX_TEXT_CHARACTERS, Method
from reviewlens.models.model import Model, Rows, Traceable
from reviewlens.settings import DEFAULT_BUDGET, TAGGER_BUDGET, ExplainSettings, Scope
from reviewlens.text import segment

MAX_PLAYERS = {"sentence": 40, "review": 512}  # A game's cost grows with the square of its words.
TAGGER_PLAYERS = MAX_PLAYERS | {"sentence": 16}  # Its phrases come from the whole review, so little is lost.
BACKGROUND_DRAWS = 8
BACKGROUND_CHARACTERS = 20 * MAX_TEXT_CHARACTERS


def attributor(
    model: Model, method: Method, scope: Scope, language: str, settings: ExplainSettings
) -> Attributor:
    manifest = model.bundle.manifest
    if method not in model.methods:
        raise SettingsError(
            f"--method {method} cannot explain {manifest.name}, a model of the family {manifest.family}. "
            f"Use {' or '.join(model.methods)}."
        )
    if method != "shapley" and isinstance(model, Traceable):
        nothing = Rows(np.zeros(0, np.int64), np.zeros(1, np.int64))
        return Tracing(
            model,
            settings.max_words,
            model.logits(nothing) if manifest.family.startswith("transformer") else None,
        )
    absence = _absence(model, language, settings)
    budget = budget_of(model, settings) // absence.draws
    players = TAGGER_PLAYERS if _is_smooth(model) else MAX_PLAYERS
    return Games(model, absence, budget, min(players[scope], settings.max_words))


def budget_of(model: Model, settings: ExplainSettings) -> int:
    """Evaluations a word, for Shapley values."""
    return settings.budget or _usual_budget(model) * (BACKGROUND_DRAWS if settings.background else 1)


def _usual_budget(model: Model) -> int:
    return TAGGER_BUDGET if _is_smooth(model) else DEFAULT_BUDGET


def _is_smooth(model: Model) -> bool:
    """Whether it was trained to make its games easy to estimate."""
    return model.bundle.manifest.family == "transformer-tagger"


def _absence(model: Model, language: str, settings: ExplainSettings) -> Absence:
    if settings.background is not None:
        draws = budget_of(model, settings) // _usual_budget(model)
        corpus = _corpus(model, language, settings.background)
        return Replaced(corpus, min(max(draws, 1), BACKGROUND_DRAWS), model.max_tokens)
    if settings.absent == "delete":
        return Deleted()
    if model.mask_id is None:
        raise SettingsError(f"{model.bundle.manifest.name} has no mask token. Use --absent delete.")
    return Masked(model.mask_id)


def _corpus(model: Model, language: str, path: Path) -> Rows:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(BACKGROUND_CHARACTERS)
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"The background {path} cannot be read as UTF-8 text: {error}") from error
    documents = [document for line in text.splitlines() if (document := segment(line, language)).words]
    if not documents:
        raise SettingsError(f"The background {path} has no words.")
    return model.tokenize(documents)
