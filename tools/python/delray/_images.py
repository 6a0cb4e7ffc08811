"""Functions from arrays to arrays."""

from collections.abc import Mapping, Sequence
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._frame import Array, FileName, Frame
from ._native import UsageError


def _pixels(image: ArrayLike) -> Array:
    """The image as height x width x channels of float32, copied only if it must be."""
    array = np.asarray(image)
    if array.dtype.kind != "f":
        raise UsageError(f"an image holds linear light as floats, not as {array.dtype}")
    if array.ndim == 2:
        array = array[:, :, np.newaxis]
    if array.ndim != 3 or array.size == 0 or array.shape[2] > 4:
        raise UsageError(f"an image is height x width x 1 to 4 channels, not {np.shape(image)}")
    return np.require(array, np.float32, ["A"])


def read_image(path: FileName) -> Array:
    """Read an EXR, PFM, HDR, PNG, JPEG or TGA file as linear light."""
    return _native.read_image(path)


def write_image(path: FileName, image: ArrayLike, *, restart: bool = False) -> None:
    """Write linear light as an EXR or PFM of float32, or as an sRGB PNG.

    A reference or an unfinished frame at that name is lost only with `restart`.
    """
    _native.write_image(path, _pixels(image), restart)


def blur(
    image: ArrayLike | Frame,
    spec: str | Sequence[str],
    *,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """Apply a blur such as "stack:20", or several in turn. `out` is an array to fill."""
    specs = [spec] if isinstance(spec, str) else list(spec)
    if not specs:
        raise UsageError("there must be at least one blur")
    if out is not None and np.shape(out) != np.shape(image):
        raise UsageError(f"the image is {np.shape(image)}, but out is {np.shape(out)}")
    if isinstance(image, Frame):
        result = _native.blur_frame(image._native, specs, threads or 0)
    else:
        if len(specs) > 1:
            image = blur(image, specs[:-1], threads=threads)
        source = np.ascontiguousarray(_pixels(image))
        result = np.empty(np.shape(image), np.float32)
        if out is not None and _can_fill(out, source):
            result = out
        _native.blur(source, result.reshape(source.shape), specs[-1], threads or 0)
    if out is None or out is result:
        return result
    np.copyto(out, result)
    return out


def _can_fill(out: Array, source: Array) -> bool:
    return out.dtype == np.float32 and out.flags.carray and not np.may_share_memory(out, source)


def reconstruct(
    frame: Frame | FileName | Mapping[str, ArrayLike],
    method: str | None = None,
    *,
    prior: str | None = None,
    spp: int | None = None,
    threads: int | None = None,
) -> Array:
    """The final image of a frame, of a frame EXR, or of raw layers by name that hold `spp`."""
    if isinstance(frame, Frame):
        native = frame._native
    elif isinstance(frame, Mapping):
        layers = {name: _pixels(layer) for name, layer in frame.items() if name != "color"}
        native = _native.Frame.from_layers(layers, spp or 0, threads or 0)
    else:
        native = _native.Frame.read(frame, threads or 0)
    return _native.reconstruct(native, method or "", prior or "", threads or 0)


def compare(
    test: ArrayLike | Frame | FileName,
    reference: ArrayLike | Frame | FileName,
    *,
    metrics: str | Sequence[str] = (),
    epsilon: float | None = None,
    trim: float | None = None,
    ppd: float | None = None,
    threads: int | None = None,
) -> dict[str, float]:
    """The errors of an image by name, such as "relmse" and "flip"."""
    options = _native.CompareOptions()
    options.metrics = metrics.split(",") if isinstance(metrics, str) else list(metrics)
    given = {"epsilon": epsilon, "trim": trim, "ppd": ppd}
    for name, value in given.items():
        if value is not None:
            setattr(options, name, value)
    return _native.compare(_picture(test), _picture(reference), options, threads or 0)


def _picture(source: ArrayLike | Frame | FileName) -> _native.Frame | Array | FileName:
    if isinstance(source, Frame):
        return source._native
    return source if isinstance(source, str | PathLike) else _pixels(source)
