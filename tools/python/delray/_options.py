"""Keywords as the words of a command line, so that one table reads both."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._frame import FileName
from ._native import Progress


class _CommonOptions(TypedDict, total=False):
    restart: bool
    threads: int | None
    quiet: bool


class SceneOptions(_CommonOptions, total=False):
    seed: int
    set: Mapping[str, Any] | Sequence[str] | str
    resolution: tuple[int, int] | str | None
    crop: tuple[int, int, int, int] | str | None

    progress: Callable[[Progress], None] | None
    """Called after each pass, in place of the line on standard error."""
    folder: FileName
    """Where the files of a scene that is a dict are looked for."""
    client: Any
    """A `distributed.Client`, whose workers trace the samples."""
    worker_threads: int
    """The threads that each of the client's tasks uses."""


class _FinishingOptions(TypedDict, total=False):
    output: FileName | Sequence[FileName] | None
    layers: Literal["all", "color"]
    reconstruct: str | None
    prior: str | None
    intermediates: bool
    blur: str | Sequence[str] | None


class MergeOptions(_CommonOptions, _FinishingOptions):
    pass


class RenderOptions(SceneOptions, _FinishingOptions, total=False):
    spp: int | None
    samples: tuple[int, int] | range | str | None
    time: float | str | None
    integrator: Literal["gradient", "path"]
    resume: bool
    checkpoint: float | str | None
    preview: bool
    preview_port: int
    stats: FileName | None


class ReferenceOptions(RenderOptions, total=False):
    target_error: float | None


_SEPARATORS = {"resolution": "x", "crop": ",", "samples": ":"}


def as_json(value: object) -> str:
    def plain(other: Any) -> object:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        raise TypeError(f"a scene cannot hold a {type(other).__name__}")

    return json.dumps(value, default=plain, ensure_ascii=False, indent=1)


def _texts(name: str, value: object) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        return [""]
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        return [f"{key}={as_json(item)}" for key, item in value.items()]
    if name == "samples" and isinstance(value, range) and value.step == 1:
        value = (value.start, value.stop)
    if not isinstance(value, Iterable):
        return [str(value)]
    if name in _SEPARATORS:
        return [_SEPARATORS[name].join(map(str, value))]
    return [text for item in value for text in _texts(name, item)]


def as_words(options: Mapping[str, object]) -> list[tuple[str, str]]:
    return [
        (name.replace("_", "-"), text)
        for name, value in options.items()
        for text in _texts(name, value)
    ]
