"""The highlights and keywords of one review."""

from pathlib import Path

from reviewlens.messages import NEGATIVE, POSITIVE, Highlight, Keyword, Sentence
from reviewlens.models.bundle import Thresholds
from reviewlens.text.document import Document


class Highlighter:
    def __init__(self, block_list: Path | None = None, synonyms: Path | None = None) -> None:
        pass

    def mark(
        self,
        document: Document,
        values: list[float],
        smoothed: list[float],
        sentences: list[Sentence],
        thresholds: Thresholds,
        classes: list[str] | None,
    ) -> tuple[list[Highlight], list[Keyword]]:
        highlights, keywords, text = [], {}, document.text
        top = max(map(abs, values), default=0)
        for index, (word, value) in enumerate(zip(document.words, values, strict=True)):
            if word.opinion and (value if classes else abs(value)) > thresholds.highlight:
                start, end = document.starts[index], document.ends[index]
                label = classes[index] if classes else POSITIVE if value > 0 else NEGATIVE
                utf16 = (len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in (start, end))
                highlights.append(Highlight(start, end, *utf16, text[start:end], label, value))
                keywords[word.opinion] = Keyword(word.opinion, "opinion", label, abs(value) / top, start, end)
        return highlights, list(keywords.values())
