"""Warm workers: each call runs in a process of its own, forked from one that has done its imports.

    the run ── base server ── one server per warm-up ── supervisor ── worker

A caller sends one end of a new connection down that line. Every process ends when the connection
that it serves is closed, which the operating system does however the run ends. Python's own fork
server is not used: it has one warm-up per process, and runs the caller's main script again.
"""

import gc
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NamedTuple, Self

from bakeoff.errors import BakeoffError

# Snakemake grants a job its threads, so no library may start a pool of its own.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WarmUp(NamedTuple):
    """A function of `bakeoff.pipeline.warming`, and its arguments."""

    function: str
    arguments: tuple[str, ...] = ()


SCHEDULING, READING, DRAWING = WarmUp("scheduling"), WarmUp("reading"), WarmUp("drawing")


class DiedError(Exception):
    """A worker ended without an answer. `code` is its exit status, or minus the fatal signal."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


class _Answer(NamedTuple):
    value: Any = None
    error: Exception | None = None


class Workers:
    """The caller's side. Several threads may share it."""

    def __init__(self, line: socket.socket, base: subprocess.Popen[bytes] | None = None) -> None:
        self._line = line
        self._base = base

    @classmethod
    def start(cls) -> Self:
        line, far_end = socket.socketpair()
        search_path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        with far_end:
            base = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD | {"PYTHONPATH": search_path, "MPLBACKEND": "svg"},
            )
        return cls(line, base)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._line.shutdown(socket.SHUT_RDWR)  # also for the workers that share it
        self._line.close()
        if self._base:
            self._base.wait()

    def warm(self, warm_up: WarmUp) -> None:
        """Have a server get ready in the background."""
        self._connect(warm_up).close()

    def submit(self, warm_up: WarmUp, function: Callable[..., Any], *arguments: Any) -> "Call":
        """Start `function(caller, *arguments)` in a new worker, in this working folder."""
        connection = self._connect(warm_up)
        with suppress(ConnectionError):  # waiting for the answer will tell
            connection.send((Path.cwd(), function, arguments))
        return Call(connection)

    def _connect(self, warm_up: WarmUp) -> Connection:
        connection, far_end = Pipe()
        with far_end, suppress(ConnectionError):
            connection.send(warm_up)
            socket.send_fds(self._line, [b"."], [far_end.fileno(), self._line.fileno()])
        return connection


@dataclass
class Call:
    """A function that is running. Leaving its `with` block ends the worker."""

    connection: Connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def result(self, on_message: Callable[[Any], None] = print) -> Any:
        while True:
            try:
                message = self.connection.recv()
            except (EOFError, ConnectionError):
                raise BakeoffError("The run's workers were stopped; run it again.") from None
            if not isinstance(message, _Answer):
                on_message(message)
            elif message.error:
                raise message.error
            else:
                return message.value


@dataclass
class Caller:
    """The worker's side: a way to tell the caller something, and to use its workers."""

    connection: Connection
    workers: Workers
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def tell(self, message: Any) -> None:
        with self._lock:
            self.connection.send(message)


def write_output_to(log: Path) -> None:
    """In a worker: send all that it prints, from Python or not, to a file."""
    file = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    os.dup2(file, 1)
    os.dup2(file, 2)


def serve() -> None:
    """The base server, whose standard input is its line to the run."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for a kernel
    line = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _warm(WarmUp("base"))
    servers: dict[WarmUp, socket.socket] = {}
    children = []
    for connection, run_line in _requests(line):
        warm_up = connection.recv()
        if warm_up not in servers:
            servers[warm_up], far_end = socket.socketpair()
            inherited = [line, connection, run_line, *servers.values()]
            with far_end:
                children.append(_fork(inherited, _serve_warm, far_end, warm_up))
        with suppress(ConnectionError):
            socket.send_fds(servers[warm_up], [b"."], [connection.fileno(), run_line.fileno()])
    for child in children:
        os.kill(child, signal.SIGKILL)  # it may still be warming up
    for child in children:
        os.waitpid(child, 0)
    os._exit(0)


def _serve_warm(line: socket.socket, warm_up: WarmUp) -> None:
    with suppress(Exception):  # the job will meet the same fault, and has a log for it
        _warm(warm_up)
    signal.signal(signal.SIGCHLD, _bury_children)
    for connection, run_line in _requests(line):
        _fork([line], _supervise, connection, run_line)


def _bury_children(*_: object) -> None:
    """Waiting for a child frees its entry in the process table, and counts its time as ours."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _warm(warm_up: WarmUp) -> None:
    gc.disable()  # imports make many objects and no garbage
    try:
        warming = import_module("bakeoff.pipeline.warming")
        getattr(warming, warm_up.function)(*warm_up.arguments)
    finally:
        gc.freeze()  # or each worker's collector would copy all of the server's memory
        gc.enable()


def _requests(line: socket.socket) -> Iterator[tuple[Connection, socket.socket]]:
    while descriptors := socket.recv_fds(line, 1, 2)[1]:
        with Connection(descriptors[0]) as connection, socket.socket(fileno=descriptors[1]) as own:
            yield connection, own


def _supervise(connection: Connection, run_line: socket.socket) -> None:
    """Kill the worker if the caller goes away, and tell the caller if the worker dies."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    worker = _fork([], _work, Caller(connection, Workers(run_line)))
    run_line.close()

    def watch_caller() -> None:
        poll = select.poll()
        poll.register(connection, select.POLLHUP)
        poll.poll()
        os.kill(worker, signal.SIGKILL)

    threading.Thread(target=watch_caller, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    connection.send(_Answer(error=DiedError(code)))


def _work(caller: Caller) -> None:
    folder, function, arguments = caller.connection.recv()
    os.chdir(folder)
    try:
        answer = _Answer(function(caller, *arguments))
    except BakeoffError as error:
        answer = _Answer(error=error)
    sys.stdout.flush()
    sys.stderr.flush()
    caller.tell(answer)


def _fork(to_close: list[Any], function: Callable[..., None], *arguments: Any) -> int:
    """Run `function` in a child, and give its id. The child skips Python's slow tidying at exit."""
    child = os.fork()
    if child:
        return child
    status = 1
    try:
        for inherited in to_close:
            inherited.close()
        function(*arguments)
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
