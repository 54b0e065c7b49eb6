"""The worker's HTTP port: /metrics, /healthz and /readyz, and nothing else."""

import faust
from faust.web import Request, Response, View
from faust.web.base import BlueprintManager
from prometheus_client import CONTENT_TYPE_LATEST, disable_created_metrics, generate_latest

from reviewlens.stream.health import Health
from reviewlens.stream.metrics import Metrics


def add_pages(app: faust.App, metrics: Metrics, health: Health) -> None:
    """Replace Faust's own pages, which show its tables and answer OK whatever happens."""
    app.web.blueprints = BlueprintManager()
    disable_created_metrics()  # type: ignore[no-untyped-call]
    metrics.ready.set_function(lambda: not health.unready())

    @app.page("/metrics")
    async def scrape(view: View, _: Request) -> Response:
        return view.bytes(generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    @app.page("/healthz")
    async def live(view: View, _: Request) -> Response:
        return _verdict(view, health.stalled())

    @app.page("/readyz")
    async def ready(view: View, _: Request) -> Response:
        return _verdict(view, health.unready())


def _verdict(view: View, problems: list[str]) -> Response:
    return view.text("\n".join(problems or ["ok"]) + "\n", status=503 if problems else 200)
