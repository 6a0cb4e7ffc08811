import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

Array: TypeAlias = NDArray[np.float32]
FileName: TypeAlias = str | PathLike[str]


class Frame:
    """A final image with the raw layers behind it. Its arrays are views of its memory."""

    def __init__(self, native: _native.Frame, inputs: Sequence[FileName] = ()) -> None:
        self._native = native
        self._inputs = inputs

    @property
    def image(self) -> Array:
        """The final image, height x width x 3, in linear Rec. 709."""
        return self.layers["color"]

    @property
    def layers(self) -> dict[str, Array]:
        """Every layer by its name in the frame EXR, and the final image as "color"."""
        return self._native.layers()

    @property
    def spp(self) -> int:
        return self._native.spp

    @property
    def seed(self) -> int:
        return self._native.seed

    @property
    def samples(self) -> list[tuple[int, int]]:
        """The sample ranges, each up to but not including its end."""
        return self._native.samples

    @property
    def window(self) -> tuple[int, int, int, int]:
        """The x, y, width and height of the crop, or of the whole picture."""
        return self._native.window

    @property
    def settings(self) -> dict[str, str]:
        return self._native.settings

    @property
    def seconds(self) -> dict[str, float]:
        return self._native.seconds

    @property
    def relmse(self) -> float | None:
        """The estimated error of a frame that has the layer "standard_error"."""
        return self._native.relmse

    def save(self, path: FileName, *, restart: bool = False) -> None:
        """Write the frame EXR, or the final image as a PFM or a tone-mapped PNG.

        A reference or an unfinished frame at that name is lost only with `restart`. A file that
        this frame was rendered from, such as a texture, is never replaced.
        """
        self._native.write(path, restart, self._inputs)

    def __getitem__(self, layer: str) -> Array:
        return self.layers[layer]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.image, dtype) if copy else np.asarray(self.image, dtype)

    def __repr__(self) -> str:
        return f"<delray.Frame {self.window[2]}x{self.window[3]}, {self.spp} spp>"

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "frame.png")
            self.save(path)
            return path.read_bytes()


def read_frame(path: FileName) -> Frame:
    """Read a frame EXR."""
    return Frame(_native.Frame.read(path, 0))
