"""What the benchmarks share: the delray program, the standard scenes, and tables."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from peers import CORES, Array, Render, View, read_layers, write_exr

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "delray"
INTERIORS = ("staircase2", "living-room", "kitchen")
# The constants of `fused` were fitted on these, so no mean of its gains includes them.
FITTED = ("cornell-box", "staircase2")
REDUCTION = 5


def scene_parser(description: str | None, names: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds NAME/scene.json for each scene")
    parser.add_argument("--scenes", nargs="+", default=names, metavar="NAME")
    return parser


def full_view(scene: Path) -> View:
    size = json.loads(scene.read_text())["camera"]["resolution"]
    return View(scene, size, size) if isinstance(size, int) else View(scene, size[0], size[1])


def reduced_view(scene: Path) -> View:
    """The view whose pixels are blocks of the published image's; what is left over is trimmed."""
    full = full_view(scene)
    fov = np.radians(json.loads(scene.read_text())["camera"]["fov"])
    kept = 1 - full.width % REDUCTION / full.width
    fov = round(float(np.degrees(2 * np.arctan(kept * np.tan(fov / 2)))), 6)
    return View(scene, full.width // REDUCTION, full.height // REDUCTION, fov)


def middle_view(scene: Path, width: int, height: int) -> View:
    """The middle of the picture, with pixels of the published size: gradients depend on that."""
    fov = np.radians(json.loads(scene.read_text())["camera"]["fov"])
    tangent = np.tan(fov / 2) * width / full_view(scene).width
    return View(scene, width, height, round(float(np.degrees(2 * np.arctan(tangent))), 6))


def delray(*arguments: object) -> str:
    return subprocess.check_output([PROGRAM, *map(str, arguments)], text=True)


@dataclass(frozen=True)
class Delray:
    view: View
    options: tuple[str, ...] = ()
    threads: int = CORES
    command: str = "render"

    def save(self, spp: int, seed: int, file: Path, *more: str) -> dict[str, Any]:
        """Renders to `file`, and returns the statistics."""
        view, stats = self.view, file.with_suffix(".json")
        size = ["--resolution", f"{view.width}x{view.height}"]
        camera = ["--set", f"camera.fov={view.fov}"] if view.fov else []
        camera += ["--set", "camera.reconstruction_filter=box"] if view.box_filter else []
        sampling = ["--spp", spp, "--seed", seed, "--threads", self.threads]
        outputs = ["-o", file, "--stats", stats, "--quiet"]
        delray(self.command, view.scene, *size, *camera, *sampling, *outputs, *self.options, *more)
        result: dict[str, Any] = json.loads(stats.read_text())
        stats.unlink()
        return result

    def render(self, spp: int, seed: int = 1, guides: bool = False) -> Render:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "frame.exr"
            seconds = self.save(spp, seed, file)["seconds"]
            layers = read_layers(file)
        features = [layers["albedo"], layers["normal"]] if guides else []
        return Render(layers[""], seconds["render"] + seconds["reconstruct"], *features)


def read_seconds(frame: Path, stage: str) -> float:
    with OpenEXR.File(str(frame), header_only=True) as file:
        return float(file.header()[f"delray/seconds/{stage}"])


def reconstruct(frame: Path, method: str) -> Render:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "image.exr"
        delray("reconstruct", frame, "--method", method, "--layers", "color", "-o", file)
        return Render(read_layers(file)[""], read_seconds(file, "reconstruct"))


def flip(image: Array, reference: Array) -> float:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder) / "test.exr", Path(folder) / "reference.exr"
        write_exr(files[0], image)
        write_exr(files[1], reference)
        return float(json.loads(delray("compare", *files, "--metrics", "flip", "--json"))["flip"])


def geometric_mean(values: Iterable[float]) -> float:
    return float(np.exp(np.mean(np.log(list(values)))))


def print_table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown. Rows from a generator are shown as they are measured."""
    print(f"\n{title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
