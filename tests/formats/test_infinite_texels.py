"""A sun that has overflowed a half float stays the brightest thing in the sky."""

import json
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from program import color, run


@pytest.mark.usefixtures("scratch")
def test_an_infinite_half_is_the_largest_half():
    pixels = np.full((2, 2, 3), np.inf, np.float16)
    OpenEXR.File({"type": OpenEXR.scanlineimage}, {"RGB": pixels}).write("sun.exr")
    sky = {"type": "infinite_sphere", "emission": "sun.exr"}
    Path("sky.json").write_text(json.dumps({"camera": {"resolution": 4}, "primitives": [sky]}))
    note = "sun.exr has 4 texels with a value that is infinite, which counts as 65504"
    assert note in run("render", "sky.json", "--spp", 1, "-o", "sky.exr").stderr
    np.testing.assert_allclose(color("sky.exr"), 65504, rtol=1e-5)
    assert note in run("check", "sky.json").stderr
