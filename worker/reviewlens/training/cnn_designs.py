"""The CNN's sizes and optimiser settings for each kind of text, chosen on validation rows."""

from dataclasses import dataclass

from reviewlens.training.loop import Recipe


@dataclass(frozen=True)
class Shape:
    """A CNN's sizes, and how it is kept from overfitting."""

    dimensions: int
    widths: tuple[int, ...]  # One for each convolution.
    filters: tuple[int, ...]  # Multiples of 16, so that vector code sums every row in the same order.
    feature_dropout: float
    vector_dropout: float
    peak_dropout: float
    push: float  # How far each review's vectors are moved, in training, the way that hurts most.


MOST_FEATURES = {"words": 20_000, "subwords": 60_000}
DESIGNS = {  # By spelling and number of convolutions.
    ("words", 1): (Shape(128, (3,), (256,), 0.1, 0.1, 0.2, push=0.5), Recipe(15, 128, 3e-3, 0.05, 1e-6)),
    ("words", 2): (Shape(128, (5, 3), (64, 128), 0.1, 0, 0, push=0.8), Recipe(6, 64, 2e-3, 0.05, 1e-6)),
    ("subwords", 1): (Shape(32, (3,), (128,), 0.3, 0, 0, push=0.5), Recipe(7, 256, 4e-3, 0.15, 1e-5)),
    ("subwords", 2): (Shape(32, (3, 3), (64, 128), 0.3, 0, 0, push=0.5), Recipe(6, 64, 2e-3, 0.1, 1e-5)),
}
