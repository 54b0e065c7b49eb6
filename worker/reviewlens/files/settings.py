"""What a user can say about a file that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal

from reviewlens.errors import SettingsError
from reviewlens.records.timestamps import ZoneSettings
from reviewlens.settings import setting

DateOrder = Literal["ymd", "dmy", "mdy"]

NO_COLUMN = "none"


@dataclass(frozen=True)
class FileSettings(ZoneSettings):
    """How to read a file of reviews. A column that is not named here is found by its usual names."""

    text_column: str | None = setting(None, "Column with the review. Default: found by its usual names.")
    id_column: str | None = setting(None, "Column with the review's id, or `none` to have ids made.")
    product_column: str | None = setting(None, "Column with the product, or `none`.")
    timestamp_column: str | None = setting(None, "Column with the review's date, or `none`.")
    language_column: str | None = setting(None, "Column with the review's language tag, or `none`.")
    default_product: str | None = setting(None, "Product of the rows that name none.")
    date_order: DateOrder | None = setting(None, "How to read 01/02/2024. Default: as the other rows show.")
    encoding: str | None = setting(None, "Text encoding, such as utf-8 or cp949. Default: detected.")
    header: str | None = setting(None, "Column names, joined by commas, for a table with no header row.")
    sheet: str | None = setting(None, "Sheet of a workbook. Default: the one with a review column.")
    skip_bad_rows: bool = setting(False, "Report the rows that cannot be read, and go on without them.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.text_column == NO_COLUMN:
            raise SettingsError("text_column must name a column.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise SettingsError(
                f'encoding is "{self.encoding}", but must be a name such as utf-8, cp949 or cp1252.'
            ) from error


@dataclass(frozen=True)
class ExampleSettings(FileSettings):
    """How to read a file of labelled reviews."""

    label_column: str | None = setting(None, "Column with the review's class, or `none`.")
    labels_column: str | None = setting(None, "Column with a list of classes, or `none`.")
    marks_column: str | None = setting(None, "Column with the marked opinions, or `none`.")
    rating_column: str | None = setting(None, "Column with the star rating, or `none`.")
