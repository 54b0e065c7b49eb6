"""What goes into a report."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from reviewlens.errors import SettingsError
from reviewlens.settings import require_range, setting


@dataclass(frozen=True)
class ReportSettings:
    """The figures always cover every result. These bound the detail around them."""

    title: str = setting("Review report", "The report's title.")
    time_zone: str = setting("UTC", "Where the calendar is, such as Asia/Seoul.")
    product: tuple[str, ...] = setting((), "Report on this product only. Repeat it for several.")
    max_products: int = setting(100, "Products, the most reviewed first, that get an overview of their own.")
    sample: int = setting(2_000, "Reviews that get a page of their own.")
    model: tuple[str, ...] = setting(
        (), "A CNN's bundle folder, for its heat maps. Repeat it for several. Built-in models need none."
    )

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise SettingsError(
                f"{self.time_zone!r} is not a time zone, such as UTC or Asia/Seoul."
            ) from None
        require_range("max_products", self.max_products, 0, 2_000)
        require_range("sample", self.sample, 0, 20_000)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
