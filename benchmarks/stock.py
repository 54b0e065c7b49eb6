"""`shap.Explainer(pipeline)` at its defaults, giving a value for each of our words."""

from unittest.mock import patch

import numpy as np
import shap
from transformers import pipeline


def stock_shap(model, polarity):
    """A function from a document to its word values. `polarity` is -1, 0 or 1 for each label."""
    # To learn that a classifier is no language model, shap imports every one, and some no longer import.
    with patch("shap.explainers._explainer.is_transformers_lm", return_value=False):
        explainer = shap.Explainer(pipeline("text-classification", model, top_k=None, device="cpu"))
    explainer(["It works."], silent=True)  # It compiles on first use.

    def word_values(document):
        explanation = explainer([document.text], silent=True)[0]
        starts = np.cumsum([0, *map(len, explanation.data[:-1])])  # Its tokens join up to the text.
        words = np.maximum(np.searchsorted(document.starts, starts, "right") - 1, 0)
        return np.bincount(words, explanation.values @ polarity, len(document.words))

    return word_values
