"""The Faust app, which runs the process: its signals, its graceful stop and its HTTP port.

Faust's own streams and tables are not used. They acknowledge a batch that raised, and cannot put a
batch's outputs and offsets in one transaction.
"""

import asyncio
import gc
import logging
import os
import sys
from pathlib import Path
from typing import Any

import faust
import mode
from aiokafka.errors import KafkaError

from reviewlens.errors import ReviewlensError, SettingsError
from reviewlens.stream.logs import describe
from reviewlens.stream.pages import add_pages
from reviewlens.stream.state_folder import state_folder
from reviewlens.stream.worker import Worker

log = logging.getLogger(__name__)


def run(worker: Worker) -> None:
    """Run until a signal or the end of a backfill. Any failure is raised as a ReviewlensError."""
    # The event loop gives up the GIL at each system call, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    gc.set_threshold(100_000)  # A batch is many small objects, and none is in a cycle.
    if not log.isEnabledFor(logging.DEBUG):
        logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # It logs every retry, many times a second.
    job, loop = worker.job, asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    loop.set_exception_handler(_report_stray_error)
    try:
        with state_folder(job.settings.state_dir, job.topics.prefix) as folder:
            loop.run_until_complete(_serve(worker, folder))
    except Exception as error:
        log.critical("stopped by an error", exc_info=error)
        if worker.busy:
            _exit_now(1)
        raise error if isinstance(error, ReviewlensError) else ReviewlensError(describe(error)) from None
    log.info("stopped")
    if worker.busy:
        _exit_now(0)


async def _serve(worker: Worker, folder: Path) -> None:
    settings = worker.job.settings
    app = faust.App(
        "reviewlens",
        datadir=folder / "faust",
        web_enabled=bool(settings.http_port),
        web_bind=settings.http_host,
        web_port=settings.http_port or None,
    )
    app.producer_only = True
    app.boot_strategy.enable_kafka = False  # The stages have clients of their own.
    add_pages(app, worker.metrics, worker.health)
    running: asyncio.Future[asyncio.Task[None]] = asyncio.Future()

    @app.service
    class Stages(mode.Service):
        logger = logging.getLogger("mode")

        async def on_start(self) -> None:
            running.set_result(asyncio.create_task(worker.run(folder)))

        async def on_stop(self) -> None:
            worker.stopping.set()
            await asyncio.wait([running.result()])

    process = faust.Worker(app, quiet=True, override_logging=False, redirect_stdouts=False, daemon=False)
    process.spinner = None
    try:
        await process.start()
    except OSError as error:
        where = f"{settings.http_host}:{settings.http_port}"
        raise SettingsError(
            f"Cannot serve on {where}: {error.strerror}. Pass another --http-port."
        ) from error
    try:
        if running.done():  # Otherwise a signal came first.
            await running.result()
    finally:
        await process.stop()


def _report_stray_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A client that fails sets its error on every future that it has. The stage has reported it once."""
    if not isinstance(context.get("exception"), KafkaError):
        loop.default_exception_handler(context)


def _exit_now(status: int) -> None:
    """A model cannot be interrupted, and Python would wait for it. Its batch was not committed."""
    logging.shutdown()
    os._exit(status)
