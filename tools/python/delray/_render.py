"""Functions that make frames."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from . import _native
from ._frame import FileName, Frame
from ._options import MergeOptions, ReferenceOptions, RenderOptions, as_json, as_words

Scene: TypeAlias = FileName | Mapping[str, Any]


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


@contextmanager
def scene_file(scene: Scene, options: dict[str, Any]) -> Iterator[FileName]:
    """Take `folder` out of the options. A dict becomes a file there, beside those that it names."""
    folder = options.pop("folder", ".")
    if not isinstance(scene, Mapping):
        yield scene
        return
    if not Path(folder).is_dir():
        raise _native.Error(f"cannot find the folder {os.fspath(folder)}")
    place = folder if os.access(folder, os.W_OK) else None
    with tempfile.NamedTemporaryFile(prefix=".scene-", suffix=".json", dir=place) as file:
        Path(file.name).write_text(as_json(dict(scene)), encoding="utf-8")
        try:
            yield file.name
        except _native.Error as error:
            raise type(error)(str(error).replace(file.name, "<scene>")) from None


def farm_of(options: dict[str, Any]) -> Callable[[_native.Order], None] | None:
    """Take `client` and `worker_threads` out of the options."""
    client, threads = options.pop("client", None), options.pop("worker_threads", 1)
    if client is None:
        return None
    from ._cluster import fill_order

    return partial(fill_order, client, threads)


def _trace(is_reference: bool, scene: Scene, options: dict[str, Any]) -> Frame:
    threads, farm = options.pop("threads", None) or 0, farm_of(options)
    with progress_of(options) as progress, scene_file(scene, options) as path:
        words = as_words(options)
        return Frame(*_native.render(is_reference, path, words, threads, progress, farm))


def render(scene: Scene, **options: Unpack[RenderOptions]) -> Frame:
    """Render a JSON scene, an OBJ model or a dict. Keywords follow the flags of `delray render`.

    Files are written only if `output` names them.
    """
    return _trace(False, scene, dict(options))


def reference(scene: Scene, **options: Unpack[ReferenceOptions]) -> Frame:
    """Render an unbiased frame with the layer "standard_error", as `delray reference` does."""
    return _trace(True, scene, dict(options))


def merge(frames: Iterable[FileName], **options: Unpack[MergeOptions]) -> Frame:
    """Add up frame EXRs of different samples and reconstruct once, as `delray merge` does."""
    rest: dict[str, Any] = dict(options)
    threads = rest.pop("threads", None) or 0
    with progress_of(rest) as progress:
        return Frame(*_native.merge(list(frames), as_words(rest), threads, progress))
