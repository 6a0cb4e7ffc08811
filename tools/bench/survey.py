"""Times every command and Python function on small and large inputs, from start to finish.

The Python package is timed if it can be imported, as with PYTHONPATH=build/python.
"""

import importlib
import importlib.util
import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from common import PROGRAM, ROOT, print_table
from PIL import Image
from scale import lights, triangles, write_field

SCENE = ROOT / "scenes" / "arcade.json"
SIZES = ("64x64", "1280x720", "3840x2160")


def timed(job: Callable[[], object]) -> str:
    start = time.perf_counter()
    job()
    return f"{time.perf_counter() - start:.2f}"


def run(*words: object) -> None:
    subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True)


def commands(size: str) -> dict[str, str]:
    scene = f"{shlex.quote(str(SCENE))} --resolution {size}"
    return {
        "`render`, 1 spp, to EXR and PNG": f"render {scene} --spp 1 -o a.exr -o a.png",
        "`render`, a share": f"render {scene} --samples 1:2 --reconstruct none -o b.exr",
        "`merge`": "merge a.exr b.exr -o c.exr",
        "`reconstruct`": "reconstruct c.exr --method l2 --layers color -o d.exr",
        "`blur`": "blur d.exr --blur gaussian:8 -o e.png",
        "`compare`": "compare a.exr d.exr",
        "`reference`, 2 spp": f"reference {scene} --spp 2 --layers color -o r.exr",
        "`study`, 1 and 2 spp": f"study {scene} --reference r.exr --spp 1,2 --seeds 1 "
        "--methods path,fused -o study",
    }


def functions(size: str) -> dict[str, Callable[[], object]]:
    delray = importlib.import_module("delray")
    options = {"resolution": size, "quiet": True}
    frame = delray.read_frame("c.exr")
    sweep = {"reference": "r.exr", "spp": [1, 2], "seeds": 1, "methods": "path,fused"}
    return {
        "`delray.render`, 1 spp": partial(delray.render, SCENE, spp=1, **options),
        "`delray.merge`": partial(delray.merge, ["a.exr", "b.exr"], quiet=True),
        "`delray.reconstruct`": partial(delray.reconstruct, frame, "l2"),
        "`delray.blur`": partial(delray.blur, frame.image, "gaussian:8"),
        "`delray.compare`": partial(delray.compare, frame, "d.exr"),
        "`delray.reference`, 2 spp": partial(delray.reference, SCENE, spp=2, **options),
        "`delray.study`, 1 and 2 spp": partial(delray.study, SCENE, **sweep, **options),
    }


def times_at(size: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        lines = commands(size).items()
        times = {name: timed(partial(run, *shlex.split(line))) for name, line in lines}
        if importlib.util.find_spec("delray"):
            times |= {name: timed(job) for name, job in functions(size).items()}
        os.chdir(ROOT)
    return times


def textured(folder: Path, side: int) -> Path:
    texels = np.random.default_rng(1).integers(0, 256, (side // 8, side // 8, 3), np.uint8)
    Image.fromarray(texels).resize((side, side)).save(folder / "large.jpg")
    item: dict[str, object] = {"type": "cube", "bsdf": {"type": "lambert", "albedo": "large.jpg"}}
    return field(folder, item)


def field(folder: Path, item: dict[str, object]) -> Path:
    file = folder / "field.json"
    write_field(file, 200, item, 0.8)
    scene = json.loads(file.read_text())
    scene["primitives"].append({"type": "infinite_sphere", "emission": 1})
    scene["integrator"]["max_bounces"] = 64
    file.write_text(json.dumps(scene))
    return file


def report_scenes() -> None:
    glass: dict[str, object] = {"type": "sphere", "bsdf": {"type": "dielectric"}}
    box = ROOT / "scenes" / "box.json"
    cases: dict[str, tuple[Callable[[Path], Path], str, int]] = {
        "`box.json`, 64x64, 4096 spp": (lambda _: box, "64x64", 4096),
        "`box.json`": (lambda _: box, "640x360", 8),
        "10 M triangles": (partial(triangles, count=10_000_000), "640x360", 8),
        "10,000 lights": (partial(lights, count=10_000), "640x360", 8),
        "An 8192x8192 texture": (partial(textured, side=8192), "640x360", 8),
        "200 glass spheres": (partial(field, item=glass), "640x360", 8),
    }
    stages = ("load", "render", "reconstruct", "write")
    rows = []
    for name, (make, size, spp) in cases.items():
        with tempfile.TemporaryDirectory() as path:
            folder = Path(path)
            scene, stats = make(folder), folder / "stats.json"
            outputs = ("-o", folder / "out.exr", "--stats", stats)
            whole = timed(
                partial(run, "render", scene, "--resolution", size, "--spp", spp, *outputs)
            )
            seconds = json.loads(stats.read_text())["seconds"]
            check = timed(partial(run, "check", scene))
            rows.append([name, whole, *(f"{seconds[stage]:.2f}" for stage in stages), check])
    header = ["Scene", "`render`", *stages, "`check`"]
    print_table("Seconds by scene, at 640x360 and 8 spp unless stated", header, rows)


def main() -> None:
    columns = [times_at(size) for size in SIZES]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(f"Seconds by size, on {SCENE.name}", ["Command", *SIZES], rows)
    report_scenes()


if __name__ == "__main__":
    main()
