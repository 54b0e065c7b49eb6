"""From word values and tags to phrases and keywords."""

from reviewlens.highlight.highlighter import Highlighter
from reviewlens.highlight.smoothing import smooth

__all__ = ["Highlighter", "smooth"]
