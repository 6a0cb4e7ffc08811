"""The folder of examples: NAME/reference.exr, and beside it raw frames of the same view."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REFERENCE = "reference.exr"


@dataclass(frozen=True)
class Example:
    frame: Path

    @property
    def scene(self) -> str:
        return self.frame.parent.name

    @property
    def reference(self) -> Path:
        return self.frame.with_name(REFERENCE)


def find_examples(folder: Path) -> list[Example]:
    frames = sorted(folder.glob("*/*.exr"))
    return [Example(frame) for frame in frames if frame.name != REFERENCE]


def scene_name(scene: Path) -> str:
    """Published scenes are all called scene.json, and go by their folders."""
    return scene.resolve().parent.name if scene.stem == "scene" else scene.stem


def render_examples(
    delray: Path,
    scene: Path,
    folder: Path,
    counts: Sequence[int],
    reference_spp: int,
    options: Sequence[str],
) -> None:
    """Goes on from what the folder holds. No two images have a sample in common."""
    folder.mkdir(parents=True, exist_ok=True)

    def render(command: str, name: str, spp: int, seed: int, *more: str) -> None:
        sampling = ["--spp", str(spp), "--seed", str(seed), "--quiet"]
        sampling += ["--resume"] if (folder / name).exists() else []
        words = [delray, command, scene, *options, *sampling, *more, "-o", folder / name]
        subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)

    render("reference", REFERENCE, reference_spp, 0, "--blur", "none")
    for spp in counts:
        render("render", f"{spp}spp.exr", spp, spp, "--reconstruct", "none", "--blur", "none")
