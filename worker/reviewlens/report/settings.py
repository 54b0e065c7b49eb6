"""What goes into a report."""

from dataclasses import dataclass

from reviewlens.settings import require_range, setting
from reviewlens.stats.windows import ZoneSettings


@dataclass(frozen=True)
class ReportSettings(ZoneSettings):
    """The figures always cover every result. These bound the detail around them."""

    title: str = setting("Review report", "The report's title.")
    product: tuple[str, ...] = setting((), "Report on this product only. Repeat it for several.")
    max_products: int = setting(100, "Products, the most reviewed first, that get an overview of their own.")
    sample: int = setting(2_000, "Reviews that get a page of their own.")
    model: tuple[str, ...] = setting(
        (), "A CNN's bundle folder, for its heat maps. Repeat it for several. Built-in models need none."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("max_products", self.max_products, 0, 2_000)
        require_range("sample", self.sample, 0, 20_000)
