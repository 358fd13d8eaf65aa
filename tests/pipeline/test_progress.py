"""The time left, on a made-up run whose clock the test turns."""

import io
from types import SimpleNamespace

import pytest

from bakeoff.pipeline.events import Finished, Planned, Started
from bakeoff.pipeline.job import Job, Task
from bakeoff.pipeline.progress import Forecast, show_progress
from bakeoff.pipeline.recipes import Share
from bakeoff.receipts import Receipt, receipt_path


@pytest.fixture
def jobs(original, tmp_path):
    """Fits of two algorithms, under a protocol of three splits."""

    def job(name, script, model):
        task = Task(script, Share(None, 1, 1), (model,), time_limit=1)
        files = SimpleNamespace(protocol=original.results / "t/protocol.json")
        return Job(name, task, tmp_path, files, SimpleNamespace(), tmp_path / "log")

    return [
        job(f"t/{name}/{script}", script, "knn")
        for name in ("near", "far")
        for script in ("train", "cross_validate")
    ]


def test_the_time_left_follows_each_algorithms_own_fits(jobs, tmp_path):
    clock = SimpleNamespace(now=0)
    forecast = Forecast(lambda: clock.now)

    def finish(name, seconds):
        clock.now += seconds
        receipt = Receipt(fingerprint="", inputs={}, outputs={}, log="", seconds=seconds)
        receipt.write(receipt_path(tmp_path, name))
        forecast.record(Finished(name))

    forecast.record(Planned(jobs))
    forecast.record(Started("t/near/train"))
    assert forecast.describe() == "0 of 4 jobs done; running near on t"
    finish("t/near/train", 10)
    assert forecast.seconds_left() == pytest.approx(30 + 10 + 30, abs=1)
    forecast.record(Started("t/far/train"))
    finish("t/far/train", 100)
    assert forecast.describe() == "2 of 4 jobs done; about 5 min left"
    forecast.record(Started("t/near/cross_validate"))
    forecast.record(Started("t/far/cross_validate"))
    clock.now += 20
    assert forecast.seconds_left() == pytest.approx(300 - 20, abs=1)  # the longer of the two


def test_a_terminal_gets_a_live_line(jobs, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with show_progress() as show:
        show(Planned(jobs))
        show(Started("t/far/train"))
    assert "running far on t" in terminal.getvalue()
