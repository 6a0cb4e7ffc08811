"""A gradient-domain path tracer with its denoiser built in."""

from pathlib import Path

from . import _native
from ._frame import Frame, read_frame
from ._images import blur, compare, read_image, reconstruct, write_image
from ._native import Error, Progress, UsageError
from ._render import merge, reference, render
from ._scene import Hits, Scene, load
from ._study import study

__version__: str = _native.version

SCENES: Path = Path(__file__).parent / "scenes"
"""The folder of the example scenes."""

__all__ = [
    "SCENES",
    "Error",
    "Frame",
    "Hits",
    "Progress",
    "Scene",
    "UsageError",
    "blur",
    "compare",
    "load",
    "merge",
    "read_frame",
    "read_image",
    "reconstruct",
    "reference",
    "render",
    "study",
    "write_image",
]
