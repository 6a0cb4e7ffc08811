"""Functions that make frames."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Unpack

from . import _native
from ._frame import FileName, Frame
from ._options import MergeOptions, ReferenceOptions, RenderOptions, as_words
from ._scene import AnyScene, input_of


@contextmanager
def progress_of(options: dict[str, Any]) -> Iterator[Callable[[_native.Progress], None]]:
    """Take `progress` and `quiet` out of the options, and give the callback that they ask for."""
    callback, quiet = options.pop("progress", None), options.pop("quiet", False)
    # A terminal and a notebook redraw a line; a log would keep every one.
    redraws = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    next_time = time.monotonic() + 1
    shown = False

    def show(progress: _native.Progress) -> None:
        nonlocal next_time, shown
        if quiet or time.monotonic() < next_time:
            return
        next_time, shown = time.monotonic() + (0.2 if redraws else 60), True
        text = f"\r{progress!s:<40}" if redraws else f"{progress}\n"
        print(text, end="", file=sys.stderr, flush=True)

    try:
        yield callback or show
    finally:
        if shown and redraws:
            print(f"\r{'':<40}\r", end="", file=sys.stderr, flush=True)


def farm_of(options: dict[str, Any]) -> Callable[[_native.Order], None] | None:
    """Take `client` and `worker_threads` out of the options."""
    client, threads = options.pop("client", None), options.pop("worker_threads", 1)
    if client is None:
        return None
    from ._cluster import fill_order

    return partial(fill_order, client, threads)


def _trace(is_reference: bool, scene: AnyScene, options: dict[str, Any]) -> Frame:
    threads, farm = options.pop("threads", None) or 0, farm_of(options)
    given = input_of(scene, options)
    with progress_of(options) as progress:
        words = as_words(options)
        return Frame(*_native.render(is_reference, given, words, threads, progress, farm))


def render(scene: AnyScene, **options: Unpack[RenderOptions]) -> Frame:
    """Render a file, a dict or a loaded scene. Keywords follow the flags of `delray render`.

    Files are written only if `output` names them.
    """
    return _trace(False, scene, dict(options))


def reference(scene: AnyScene, **options: Unpack[ReferenceOptions]) -> Frame:
    """Render an unbiased frame with the layer "standard_error", as `delray reference` does."""
    return _trace(True, scene, dict(options))


def merge(frames: Iterable[FileName], **options: Unpack[MergeOptions]) -> Frame:
    """Add up frame EXRs of different samples and reconstruct once, as `delray merge` does."""
    rest: dict[str, Any] = dict(options)
    threads = rest.pop("threads", None) or 0
    with progress_of(rest) as progress:
        return Frame(*_native.merge(list(frames), as_words(rest), threads, progress))
