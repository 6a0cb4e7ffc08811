"""Renders each feature of the scene format with delray and with Tungsten, and compares them.

Needs NumPy, OpenEXR and Pillow. Exits with 1 if any case differs by more than its noise
explains, or would not notice its planted fault.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import print_table
from parity_assets import ROOT, write_assets
from parity_blocks import (
    COLUMNS,
    ROWS,
    Pixels,
    block_means,
    difference,
    read_record,
    write_record,
)
from parity_cases import CASES, Case
from PIL import Image

# Tungsten takes this many times the samples, so that the record adds next to no noise.
TUNGSTEN_EFFORT = 16
HEADING = f"""\
Block means that Tungsten rendered from the scenes of tools/bench/parity_cases.py, with
{TUNGSTEN_EFFORT} times each case's samples or more. A case has {ROWS} rows of {COLUMNS} blocks,
as R G B. Written by tools/bench/parity.py --tungsten PATH --record."""


def picture_name(case: Case) -> str:
    return "picture.png" if "tonemap" in case.scene["camera"] else "picture.pfm"


def block_side(case: Case) -> int:
    """In pixels. A pixel filter shows only where a block is hardly wider."""
    return 1 if case.name.startswith("filter") else 8


def write_scene(case: Case, folder: Path, side: int, samples: int) -> None:
    spp = max(samples // side**2, 1)
    renderer = {"spp": spp, "spp_step": spp, "adaptive_sampling": False}
    outputs = {"output_file": "picture.png", "hdr_output_file": "picture.pfm"}
    camera = case.scene["camera"] | {"resolution": [COLUMNS * side, ROWS * side]}
    scene = case.scene | {"camera": camera, "renderer": renderer | outputs}
    (folder / "scene.json").write_text(json.dumps(scene))


def picture_from(command: list[str | Path], case: Case, folder: Path) -> Pixels:
    path = folder / picture_name(case)
    path.unlink(missing_ok=True)
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode != 0 or not path.exists():
        raise RuntimeError(f"{command[0]} failed on {case.name}: {result.stderr[-500:]}")
    if path.suffix == ".png":
        return np.asarray(np.divide(Image.open(path).convert("RGB"), 255), np.float64)
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, 3)[::-1].astype(float)


def render_ours(
    program: Path,
    case: Case,
    folder: Path,
    *options: str,
    integrator: str = "path",
) -> Pixels:
    """The folder must hold the assets."""
    write_scene(case, folder, block_side(case), case.samples)
    command = ["render", "scene.json", "-o", picture_name(case), "--integrator", integrator]
    command += ["--reconstruct", "none" if integrator == "path" else "l2", *options]
    return picture_from([program, *command], case, folder)


def notices_fault(program: Path, case: Case, folder: Path, theirs: Pixels) -> bool:
    """Whether the case is sharp enough that its planted fault is plainly out of tolerance."""
    faulty = render_ours(program, case, folder, "--set", case.fault)
    return difference(block_means(faulty), theirs).in_tolerances > 2


def render_tungsten(program: Path, case: Case, folder: Path) -> Pixels:
    # Its thin lens is half a pixel off its pinhole, which counts for less in a finer picture.
    side = block_side(case)
    zoom = 64 if case.scene["camera"]["type"] == "thinlens" else 1
    write_scene(case, folder, side * zoom, TUNGSTEN_EFFORT * case.samples)
    picture = picture_from([program, "--threads", "2", "scene.json"], case, folder)
    if picture_name(case).endswith(".png"):  # it rounds down
        picture += 0.5 / 255
    reduced: Pixels = picture.reshape(ROWS * side, zoom, COLUMNS * side, zoom, 3).mean((1, 3))
    return reduced


def write_sheet(path: Path, pairs: list[tuple[Pixels, Pixels]]) -> None:
    columns = []
    for ours, theirs in pairs:
        column = np.clip(np.vstack([ours, theirs]) / (3 * theirs.mean()), 0, 1) ** (1 / 2.2)
        zoom = 128 // ours.shape[1]
        columns.append((255 * column).astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
    Image.fromarray(np.hstack(columns)).save(path)


def parse_options() -> argparse.Namespace:
    def program(name: str) -> Path:
        return Path(name).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tungsten", type=program)
    parser.add_argument("--delray", type=program, default=ROOT / "build/delray")
    parser.add_argument("--integrator", default="path")
    parser.add_argument(
        "--record", action="store_true", help="keep Tungsten's block means, for the tests"
    )
    parser.add_argument(
        "--sheet", type=Path, help="a PNG of the cases that differ: ours above theirs"
    )
    parser.add_argument(
        "names", nargs="*", help="run only the cases whose names contain one of these"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if options.tungsten is None:
        print("skipped: give Tungsten's binary with --tungsten")
        return 0

    cases = [case for case in CASES if any(part in case.name for part in options.names or [""])]
    means, faulty, differing = read_record(), [], []

    def judge(case: Case, folder: Path) -> list[str]:
        ours = render_ours(options.delray, case, folder, integrator=options.integrator)
        theirs = render_tungsten(options.tungsten, case, folder)
        means[case.name] = block_means(theirs)
        found = difference(block_means(ours), means[case.name])
        remark = ""
        if not found.in_tolerances < 1:
            remark = "differs by design" if case.differs_by_design else "DIFFERS"
            if not case.differs_by_design:
                faulty.append(case)
            differing.append((ours, theirs))
        elif not notices_fault(options.delray, case, folder, means[case.name]):
            remark = "MISSES ITS PLANTED FAULT"
            faulty.append(case)
        return [case.name, f"{found.mean:+.2%}", f"{found.worst_block:.2%}", remark]

    with tempfile.TemporaryDirectory() as name:
        write_assets(Path(name))
        rows = (judge(case, Path(name)) for case in cases)
        print_table("Differences from Tungsten", ["Case", "Mean", "Worst block", "Remark"], rows)
    if options.record:
        kept = [case.name for case in CASES if not case.differs_by_design]
        write_record(HEADING, {name: means[name] for name in kept if name in means})
    if options.sheet and differing:
        write_sheet(options.sheet, differing)
    print(f"\n{len(cases) - len(differing)} of {len(cases)} cases agree")
    return int(bool(faulty))


if __name__ == "__main__":
    sys.exit(main())
