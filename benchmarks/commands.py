"""Running and timing whole commands."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


def timed(*command, cwd=None, **environment):
    """Seconds, and the output."""
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return time.perf_counter() - started, done.stdout


def peak_megabytes(*command, cwd):
    """Seconds, and the most memory that any one of the command's processes had."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(list(map(str, command)), cwd=cwd, **quiet)
    while process.poll() is None:
        time.sleep(0.2)
        with suppress(psutil.Error, OSError, TypeError):  # a process may end at any moment
            for member in process.children(recursive=True):
                status = Path(f"/proc/{member.pid}/status").read_text()
                peak = max(peak, int(re.search(r"VmHWM:\s+(\d+)", status)[1]))
    assert process.returncode == 0
    return time.perf_counter() - started, peak / 1024
