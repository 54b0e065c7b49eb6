"""One JSON object a line on standard error, with no review text even when an error holds some."""

import logging
import sys
import threading
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, Literal

import orjson

from reviewlens.errors import ReviewlensError
from reviewlens.settings import setting

log = logging.getLogger(__name__)

STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


@dataclass(frozen=True)
class LogSettings:
    """What the log shows."""

    log_level: Literal["debug", "info", "warning", "error"] = setting("info", "The least level to log.")
    log_format: Literal["json", "text"] | None = setting(None, "Default: text on a terminal, otherwise json.")


def configure_logs(settings: LogSettings) -> None:
    """Route all logs, warnings and uncaught errors through one formatter."""
    handler = logging.StreamHandler()
    text = settings.log_format == "text" if settings.log_format else sys.stderr.isatty()
    handler.setFormatter(TextFormatter() if text else JsonFormatter())
    handler.setLevel(settings.log_level.upper())
    # Libraries stay at WARNING whatever is asked: below it, the Kafka clients print whole requests.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("reviewlens").setLevel(settings.log_level.upper())
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: log.critical("uncaught error", exc_info=error)
    threading.excepthook = lambda failure: log.critical("uncaught error", exc_info=failure.exc_value)


def describe(error: BaseException) -> str:
    """The error's type, with its message only if that is of a kind which never quotes a review."""
    from_kafka = type(error).__module__ in ("aiokafka.errors", "kafka.errors")
    if from_kafka or isinstance(error, ReviewlensError | OSError | MemoryError):
        return f"{type(error).__name__}: {error}"
    return type(error).__name__


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(_entry(record)).decode()


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        head = [entry.pop("time")[11:19], entry.pop("level"), entry.pop("message")]
        del entry["logger"]
        stack = entry.pop("stack", [])
        return "\n    ".join([" ".join([*head, *(f"{key}={value}" for key, value in entry.items())]), *stack])


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    ours = record.name.partition(".")[0] == "reviewlens"
    entry: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        # On its later lines, asyncio shows the failed task with its arguments and its error's message.
        "message": _message(record) if ours else _message(record).partition("\n")[0],
    }
    if ours:
        entry |= {key: _safe(value) for key, value in vars(record).items() if key not in STANDARD_FIELDS}
    if record.exc_info and (error := record.exc_info[1]):
        entry["error"] = _safe(error)
        entry["stack"] = _stack(error)
    return entry


def _message(record: logging.LogRecord) -> str:
    template = str(_safe(record.msg))
    try:
        return template % _safe(record.args) if record.args else template
    except (TypeError, ValueError):  # Left to `logging`, a bad template would print its arguments raw.
        return template


def _safe(value: object) -> Any:
    """Names and numbers as they are. Anything that could hold a record is reduced to its type."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, PurePath):
        return _safe(str(value))
    if isinstance(value, BaseException):
        return _safe(describe(value))
    if isinstance(value, Mapping):
        return {str(_safe(key)): _safe(item) for key, item in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return tuple(map(_safe, value))
    return f"<{type(value).__name__}>"


def _stack(error: BaseException) -> list[str]:
    """Where the error and each of its causes was raised."""
    lines: list[str] = []
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        if seen:
            lines.append(f"caused by {_safe(cause)}")
        seen.append(cause)
        lines += [
            f"{at.filename}:{at.lineno} in {at.name}" for at in traceback.extract_tb(cause.__traceback__)
        ]
        cause = cause.__cause__ or cause.__context__
    return lines
