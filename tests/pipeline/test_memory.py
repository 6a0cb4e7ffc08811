"""Every command knows beforehand how much memory it needs."""

import json
import re
import resource
from functools import partial
from pathlib import Path

import pytest
from program import BOX, run

pytestmark = pytest.mark.usefixtures("scratch")

QUICK = [BOX, "--set", "integrator.max_bounces=1"]


def refused(*words, megabytes):
    """The bytes that the command says it needs."""
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (megabytes << 20,) * 2)
    message = run(*words, "--threads", 1, status=1, preexec_fn=limit).stderr
    number, unit = re.search(r"about (\S+) ([MG])B of memory", message).groups()
    return float(number) * {"M": 1e6, "G": 1e9}[unit]


def test_a_render_that_cannot_fit_says_so():
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (2**32, 2**32))
    words = ["render", BOX, "--resolution", "8000x8000", "--threads", 1, "--spp", 1]
    assert "GB of memory" in run(*words, status=1, preexec_fn=limit).stderr
    run(*words, "--crop", "0,0,8,8", preexec_fn=limit)


@pytest.mark.parametrize(
    ("size", "least"), [("512x512", 0.6), ("1x8192", 0.3), ("20x2048", 0.3), ("16384x1", 0.3)]
)
@pytest.mark.parametrize("words", [["render"], ["render", "--integrator", "path"], ["reference"]])
def test_the_memory_that_a_render_asks_for_covers_its_peak(words, size, least):
    def peak(resolution):
        rest = ["--resolution", resolution, "-o", f"{resolution}.exr", "--stats", "s.json"]
        run(*words, *QUICK, *rest, "--threads", 1, "--spp", 1)
        run(*words, *QUICK, *rest, "--threads", 1, "--spp", 10, "--resume", "--checkpoint", "1ms")
        return json.loads(Path("s.json").read_text())["peak_memory_bytes"]

    asked = refused(*words, *QUICK, "--resolution", size, "-o", "a.exr", megabytes=16)
    assert least < (peak(size) - peak("4x4")) / asked < 1.1


@pytest.mark.parametrize(
    "words",
    [
        ["merge", "a.exr", "-o", "b.exr"],
        ["reconstruct", "a.exr", "-o", "b.exr"],
        ["blur", "a.exr", "--blur", "box:1", "-o", "b.exr"],
        ["compare", "a.exr", "a.exr"],
        ["study", *QUICK, "--resolution", "640x480", "--reference", "a.exr", "-o", "s"],
    ],
    ids=lambda words: words[0],
)
def test_other_commands_check_first(words):
    run("render", *QUICK, "--resolution", "640x480", "--spp", 1, "-o", "a.exr")
    assert refused(*words, megabytes=48) > 40e6
    assert [path.name for path in Path().iterdir()] == ["a.exr"]


def test_a_mesh_is_held_to_the_limits_of_the_process():
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 1_500_000)
    assert refused("check", "a.obj", megabytes=48) > 40e6
