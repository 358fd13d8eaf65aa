"""The `kernel` decorator: Numba's compiler, imported only when a kernel first runs.

Kernels allocate nothing: their callers pass every array, with one dtype and layout. That keeps
compilation short and gives each kernel one entry in Numba's cache.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from bakeoff import clock


class Kernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.function = function
        self.options = options
        self.is_ready = False
        self.__doc__ = function.__doc__

    def __call__(self, *arguments: Any) -> Any:
        if not self.is_ready:
            with clock.paused():
                self.compiled.compile(tuple(map(self.compiled.typeof_pyval, arguments)))
            self.is_ready = True
        return self.compiled(*arguments)

    def __getattr__(self, name: str) -> Any:
        """To a kernel that calls this one, look like the compiled function."""
        if name not in ("_numba_type_", "targetoptions", "py_func"):
            raise AttributeError(name)
        return getattr(self.compiled, name)

    @cached_property
    def compiled(self) -> Any:
        import numba

        # Numba checks a cache entry against the kernel's own file only. With the files of its
        # callees in its name, an edit to one of them cannot leave it stale.
        sources = b"".join(Path(file).read_bytes() for file in sorted(self._files()))
        self.function.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:8]
        jit = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True, **self.options)
        with suppress(RuntimeError):  # raised when no folder can hold a cache
            return jit(cache=True)(self.function)
        return jit()(self.function)

    def _files(self) -> set[str]:
        files = {__file__, inspect.getfile(self.function)}
        for name in self.function.__code__.co_names:
            if isinstance(callee := self.function.__globals__.get(name), Kernel):
                files |= callee._files()
        return files


def kernel(function: Callable[..., Any]) -> Kernel:
    """Exact arithmetic. With nothing allocated, reference counting (`_nrt`) is only a cost."""
    return Kernel(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Kernel:
    """Written out in its callers. Only such a kernel can return a view of an array."""
    return Kernel(function, inline="always")


def vector_kernel(function: Callable[..., Any]) -> Kernel:
    """For loops that must vectorise: sums may be reordered, and no value may be NaN."""
    return Kernel(function, _nrt=False, fastmath=True)
