import subprocess
import sys

import orjson
import pytest

SECRET = "the zip broke"
SETUP = f"""
import asyncio, logging, threading
from reviewlens.errors import ModelError
from reviewlens.messages import Review
from reviewlens.stream.logs import LogSettings, configure_logs
ours, theirs, text = logging.getLogger("reviewlens.stream"), logging.getLogger("aiokafka"), {SECRET!r}
def fail():
    raise ValueError(text)
async def fail_soon():
    fail()
async def forget():
    asyncio.create_task(fail_soon())
    await asyncio.sleep(0)
"""


def logged(code, log_format="json"):
    script = f"{SETUP}\nconfigure_logs(LogSettings('debug', {log_format!r}))\n{code}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8").stderr


def test_entry_is_one_json_line_with_its_fields():
    entry = orjson.loads(logged("ours.info('took %d\\npartitions', 2, extra={'partitions': [0, 3]})"))
    assert entry.pop("time").endswith("+00:00")
    assert entry == {
        "level": "info",
        "logger": "reviewlens.stream",
        "message": "took 2\npartitions",
        "partitions": [0, 3],
    }


@pytest.mark.parametrize("log_format", ["json", "text"])
@pytest.mark.parametrize(
    ("code", "kept"),
    [
        ("fail()", "ValueError"),
        ("threading.Thread(target=fail).start()", "in fail"),
        ("asyncio.run(forget())", "ValueError"),
        ("try: fail()\nexcept ValueError as e: raise ModelError('no model') from e", "no model"),
        ("theirs.error('Crashed reason=%r', ValueError(text))", "ValueError"),
        ("theirs.debug('sending %s', text); theirs.warning('lost %s', text.encode())", "lost <bytes>"),
        ("ours.info('seen', extra={'review': Review(1, text)})", "<Review>"),
        ("theirs.warning('bad template %d', [text.encode()])", "bad template"),
    ],
)
def test_review_text_never_reaches_the_log(code, kept, log_format):
    output = logged(code, log_format)
    assert kept in output
    assert SECRET not in output
