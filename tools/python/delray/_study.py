import tempfile
from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

from . import _native
from ._frame import FileName
from ._options import SceneOptions, as_words
from ._render import farm_of, progress_of
from ._scene import AnyScene, input_of


class StudyOptions(SceneOptions, total=False):
    output: FileName | None
    methods: str | Sequence[str]
    spp: int | str | Sequence[int]
    time: float | str | Sequence[float | str]
    seeds: int
    external: str | Sequence[str]
    reference: FileName | None
    reference_spp: int | None
    target_error: float | None
    plot: str | Sequence[str]
    epsilon: float
    trim: float
    ppd: float


def study(scene: AnyScene, **options: Unpack[StudyOptions]) -> list[dict[str, Any]]:
    """Measure how methods converge, as `delray study` does, and return a row for each image.

    The images, figures and page are kept only if `output` names a folder. Its report also has
    the images of earlier calls.
    """
    rest: dict[str, Any] = dict(options)
    sweeper = None
    if rest.get("client") is not None:
        from ._cluster import render_images

        sweeper = partial(render_images, rest["client"], rest.get("worker_threads", 1))
    threads, farm = rest.pop("threads", None) or 0, farm_of(rest)
    given = input_of(scene, rest)
    with tempfile.TemporaryDirectory() as folder, progress_of(rest) as progress:
        rest["output"] = rest.get("output") or folder
        return _native.study(given, as_words(rest), threads, progress, farm, sweeper)
