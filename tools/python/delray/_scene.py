"""Scenes that are loaded once, and what a script can ask of them."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._frame import FileName
from ._options import as_json, as_words


class Hits(NamedTuple):
    """What rays meet first. Each member has the rays' shape, or that and 3."""

    distance: NDArray[np.float64]
    """Infinite for a miss."""
    position: NDArray[np.float64]
    """NaN for a miss, as is the normal."""
    normal: NDArray[np.float64]
    """The geometric one, on the side that the ray came from."""
    object: NDArray[np.object_]
    """The object's name, or None for a miss."""


class Scene:
    """What `load` makes, for `render`, `reference` and `study` to take in place of a path.

    Points and lengths are in the coordinates of the scene's file.
    """

    def __init__(self, native: _native.LoadedScene) -> None:
        self._native = native
        # The last serves the index -1.
        self._names = np.array([*native.objects(), None], dtype=object)

    def __repr__(self) -> str:
        return f"<delray.Scene {self._native.name()}: {len(self.objects)} objects>"

    @property
    def objects(self) -> list[str]:
        """The names of the shapes and lights, each once. One without a name has its place."""
        return list(dict.fromkeys(self._names[:-1]))

    @property
    def camera(self) -> dict[str, Any]:
        """The camera that the scene was loaded with, as `set={"camera": ...}` takes it."""
        camera: dict[str, Any] = json.loads(self._native.camera())
        return camera

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and the highest corner of the box round all surfaces, if there are any."""
        return self._native.bounds(None)

    def bounds_of(self, name: str) -> NDArray[np.float64] | None:
        """The same for one object."""
        return self._native.bounds(name)

    def intersect(
        self, origins: ArrayLike, directions: ArrayLike, *, threads: int | None = None
    ) -> Hits:
        """Find the first surface on each ray. The two broadcast, and their last axis is x, y, z."""
        starts, ways = np.asarray(origins, np.float64), np.asarray(directions, np.float64)
        if starts.shape[-1:] != (3,) or ways.shape[-1:] != (3,):
            raise _native.UsageError("the last axis of origins and directions must be x, y, z")
        try:
            starts, ways = np.broadcast_arrays(starts, ways)
        except ValueError:
            message = f"origins of shape {starts.shape} do not fit directions of {ways.shape}"
            raise _native.UsageError(message) from None
        rows = self._native.intersect(starts.reshape(-1, 3), ways.reshape(-1, 3), threads or 0)
        rows = rows.reshape(*starts.shape[:-1], rows.shape[-1])
        columns = np.moveaxis(rows, -1, 0)
        return Hits(columns[0], rows[..., 1:4], rows[..., 4:7], self._names[columns[7].astype(int)])


Unloaded: TypeAlias = FileName | Mapping[str, Any]
AnyScene: TypeAlias = Unloaded | Scene


def _source(scene: Unloaded, folder: FileName) -> _native.Source:
    if not isinstance(scene, Mapping):
        return _native.Source(scene, None)
    if not Path(folder).is_dir():
        raise _native.Error(f"cannot find the folder {os.fspath(folder)}")
    return _native.Source(Path(folder, "<scene>"), as_json(dict(scene)))


def input_of(scene: AnyScene, options: dict[str, Any]) -> _native.SceneInput:
    """Take `folder` out of the options."""
    folder = options.pop("folder", ".")
    return _native.SceneInput(scene._native if isinstance(scene, Scene) else _source(scene, folder))


def load(
    scene: Unloaded,
    *,
    set: Mapping[str, Any] | Sequence[str] | str | None = None,
    resolution: tuple[int, int] | str | None = None,
    folder: FileName = ".",
    threads: int | None = None,
) -> Scene:
    """Read a JSON scene, an OBJ model or a dict, and make it ready for any number of renders."""
    words = as_words({"set": set, "resolution": resolution})
    return Scene(_native.load(_source(scene, folder), words, threads or 0))
