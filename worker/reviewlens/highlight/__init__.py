"""From word values to phrases and keywords."""

from reviewlens.highlight.highlighter import Highlighter
from reviewlens.highlight.smoothing import smooth

__all__ = ["Highlighter", "smooth"]
