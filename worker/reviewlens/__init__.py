"""Show why each review is positive or negative."""

from typing import TYPE_CHECKING, Any

from reviewlens.errors import ReviewlensError
from reviewlens.messages import Highlight, Keyword, Result, Review
from reviewlens.settings import ExplainSettings

if TYPE_CHECKING:
    from reviewlens.explainer import Explainer

__all__ = ["ExplainSettings", "Explainer", "Highlight", "Keyword", "Result", "Review", "ReviewlensError"]


def __getattr__(name: str) -> Any:
    """Commands that explain nothing should not wait for ONNX Runtime to load."""
    if name == "Explainer":
        from reviewlens.explainer import Explainer

        return Explainer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
