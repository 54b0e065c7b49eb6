"""The settings of a worker, which a backfill shares."""

from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from reviewlens.settings import require_range, setting
from reviewlens.stats.totals import TotalsSettings
from reviewlens.stats.windows import Period, ZoneSettings


@dataclass(frozen=True)
class WorkerSettings(ZoneSettings, TotalsSettings):
    """How a worker runs."""

    state_dir: Path = setting(
        user_state_path("reviewlens"), "Folder for the totals' store, which is a cache."
    )
    http_host: str = setting("127.0.0.1", "Address that serves /metrics, /healthz and /readyz.")
    http_port: int = setting(6066, "Its port. 0 serves nothing.")
    output_partitions: int = setting(6, "Partitions of each output topic that has to be created.")
    period: Period = setting("month", "The calendar window of totals, beside all-time.")
    batch_seconds: float = setting(0.25, "Estimated work in one batch.")
    batch_wait_seconds: float = setting(0.01, "How long a batch that is not full waits for more reviews.")
    flush_interval_seconds: float = setting(2.0, "How often changed totals are published.")
    max_dead_letter_share: float = setting(0.5, "Stop if dead letters keep above this share. 1 never stops.")
    session_timeout_seconds: float = setting(10.0, "Silence after which a worker's partitions move.")
    drain_seconds: float = setting(10.0, "How long work in hand may take at a stop or a rebalance.")
    give_up_seconds: float = setting(900.0, "Exit after this long with no progress.")

    def __post_init__(self) -> None:
        ZoneSettings.__post_init__(self)
        TotalsSettings.__post_init__(self)
        require_range("top_keywords", self.top_keywords, 1, 1000)
        require_range("examples", self.examples, 0, 20)
        require_range("http_port", self.http_port, 0, 65535)
        require_range("output_partitions", self.output_partitions, 1, 1000)
        require_range("batch_seconds", self.batch_seconds, 0.001, 10)
        require_range("batch_wait_seconds", self.batch_wait_seconds, 0, 10)
        require_range("flush_interval_seconds", self.flush_interval_seconds, 0.01, 3600)
        require_range("max_dead_letter_share", self.max_dead_letter_share, 0, 1)
        require_range("session_timeout_seconds", self.session_timeout_seconds, 1, 300)
        require_range("drain_seconds", self.drain_seconds, 1, 300)
        require_range("give_up_seconds", self.give_up_seconds, 1)
