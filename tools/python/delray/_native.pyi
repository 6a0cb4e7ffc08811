from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Array: TypeAlias = NDArray[np.float32]
_Path: TypeAlias = str | PathLike[str]
_Words: TypeAlias = Sequence[tuple[str, str]]

version: str

class Error(RuntimeError): ...
class UsageError(Error): ...

class Progress:
    spp: int
    fraction: float
    seconds_left: float
    def __init__(self, spp: int, fraction: float, seconds_left: float, /) -> None: ...

class Frame:
    seed: int
    spp: int
    samples: list[tuple[int, int]]
    window: tuple[int, int, int, int]
    relmse: float | None
    settings: dict[str, str]
    seconds: dict[str, float]
    @staticmethod
    def from_layers(layers: Mapping[str, _Array], spp: int, threads: int, /) -> Frame: ...
    @staticmethod
    def read(path: _Path, threads: int, /) -> Frame: ...
    def write(self, path: _Path, restart: bool, inputs: Sequence[_Path], /) -> None: ...
    def layers(self) -> dict[str, _Array]: ...

class Scene:
    def __init__(self, packed: bytes, /) -> None: ...
    def trace(self, sampling: bytes, begin: int, end: int, threads: int, /) -> Frame: ...

class Order:
    def scene(self) -> bytes: ...
    def sampling(self) -> bytes: ...
    def ranges(self) -> list[tuple[int, int]]: ...
    def proceed(self, waiting: int, /) -> bool: ...
    def wants_delivery(self) -> bool: ...
    def deliver(self, frames: Sequence[Frame], /) -> None: ...

class CompareOptions:
    metrics: list[str]
    epsilon: float
    trim: float
    ppd: float

def add_frames(first: Frame, second: Frame, threads: int, /) -> Frame: ...
def render(
    is_reference: bool,
    scene: _Path,
    words: _Words,
    threads: int,
    progress: Callable[[Progress], None],
    farm: Callable[[Order], None] | None,
    /,
) -> tuple[Frame, list[_Path]]: ...
def merge(
    inputs: Sequence[_Path], words: _Words, threads: int, progress: Callable[[Progress], None], /
) -> tuple[Frame, list[_Path]]: ...
def study(
    scene: _Path,
    words: _Words,
    threads: int,
    progress: Callable[[Progress], None],
    farm: Callable[[Order], None] | None,
    sweeper: Callable[[bytes, list[tuple[bytes, str, int, Path]], Callable[[Progress], None]], None]
    | None,
    /,
) -> list[dict[str, Any]]: ...
def study_image(total: Frame, method: str, threads: int, /) -> Frame: ...
def reconstruct(frame: Frame, method: str, prior: str, threads: int, /) -> _Array: ...
def blur(source: _Array, target: _Array, spec: str, threads: int, /) -> None: ...
def blur_frame(frame: Frame, specs: Sequence[str], threads: int, /) -> _Array: ...
def compare(
    test: Frame | _Array | _Path,
    reference: Frame | _Array | _Path,
    options: CompareOptions,
    threads: int,
    /,
) -> dict[str, float]: ...
def read_image(path: _Path, /) -> _Array: ...
def write_image(path: _Path, image: _Array, restart: bool, /) -> None: ...
