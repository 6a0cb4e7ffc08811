"""The tracer beside Tungsten, Mitsuba 3 and Cycles.

Efficiency is 1 / (relMSE x seconds). All are unbiased, so the error is the variance between seeds.
The renderers take turns, seed by seed, so that a change in the machine's speed meets them all.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from blender import Cycles
from common import (
    INTERIORS,
    PROGRAM,
    Delray,
    full_view,
    geometric_mean,
    print_table,
    reduced_view,
    scene_parser,
)
from peers import CORES, Mitsuba, Render, Tungsten, View

PATH = ("--integrator", "path")
Runs = dict[str, list[Render]]
PEERS = ("Tungsten", "Mitsuba 3, LLVM", "Mitsuba 3, scalar", "Cycles")


def renderers(view: View) -> dict[str, Callable[[int, int], Render]]:
    found: dict[str, Callable[[int, int], Render]] = {
        "path": Delray(view, PATH).render,
        "gradient": Delray(view, ("--reconstruct", "none")).render,
        "one thread": Delray(view, PATH, threads=1).render,
    }
    if "avx2" in subprocess.check_output([PROGRAM, "render", "--help"], text=True):
        found["AVX2"] = Delray(view, (*PATH, "--instruction-set", "avx2")).render
    if Tungsten.available(view.scene):
        found["Tungsten"] = Tungsten(view).render
    if Mitsuba.available(view.scene):
        found["Mitsuba 3, LLVM"] = Mitsuba(view).render
        found["Mitsuba 3, scalar"] = Mitsuba(view, variant="scalar_rgb").render
    if Cycles.available(view.scene):
        found["Cycles"] = Cycles(view).render
    return found


def take_turns(view: View, spp: int, seeds: int) -> Runs:
    # Wider filters are sampled by some and splatted by others, which is not the same estimate.
    found = renderers(replace(view, box_filter=True))
    turns = [
        {name: render(spp, seed + 1) for name, render in found.items()} for seed in range(seeds)
    ]
    return {name: [turn[name] for turn in turns] for name in found}


def seconds(runs: Runs, name: str) -> float:
    return float(np.median([run.seconds for run in runs[name]]))


def cost(runs: Runs, name: str, kept: float) -> float:
    """relMSE x seconds, over the fraction `kept` of the pixels that have the least error."""
    level = np.mean([run.color for key in ("path", "gradient") for run in runs[key]], axis=0)
    variance = np.var([run.color for run in runs[name]], axis=0, ddof=1)
    errors = np.sort((variance / (level**2 + 0.01)).mean(axis=2), axis=None)
    return float(errors[: round(kept * errors.size)].mean()) * seconds(runs, name)


def report_efficiency(scenes: dict[str, Runs]) -> None:
    pairs = {peer: ("path", peer) for peer in PEERS} | {"Tungsten, of AVX2": ("AVX2", "Tungsten")}

    def cell(among: Sequence[Runs], ours: str, theirs: str) -> str:
        if not all(ours in runs and theirs in runs for runs in among):
            return "skipped"
        whole, trimmed = (
            geometric_mean(cost(runs, theirs, kept) / cost(runs, ours, kept) for runs in among)
            for kept in (1, 0.999)
        )
        return f"{whole:.1f}x ({trimmed:.1f}x)"

    groups = {name: [runs] for name, runs in scenes.items()}
    groups["geometric mean"] = list(scenes.values())
    rows = [[name, *(cell(g, *pair) for pair in pairs.values())] for name, g in groups.items()]
    title = "Efficiency of path tracing over each peer's (and without the worst 0.1% of pixels)"
    print_table(title, ["Scene", *pairs], rows)


def report_speed(scenes: dict[str, Runs], spp: int) -> None:
    rows = []
    for name, runs in scenes.items():
        samples = spp * runs["path"][0].color[..., 0].size
        speeds = [
            f"{samples / seconds(runs, key) / 1e6:.2f}" if key in runs else "skipped"
            for key in ("path", "Tungsten")
        ]
        ratios = [seconds(runs, key) / seconds(runs, "path") for key in ("gradient", "one thread")]
        rows.append([name, *speeds, *(f"{ratio:.2f}x" for ratio in ratios)])
    header = ["Scene", "Million paths/s", "Tungsten's", "Cost of a gradient sample"]
    print_table("Tracing", [*header, f"Speed-up on {CORES} threads"], rows)


def whole_runs(scene: Path, size: int, spp: int) -> list[str]:
    """Seconds from start to PNG: delray with its defaults and with path tracing, and Tungsten."""
    description = json.loads(scene.read_text())
    description["camera"]["resolution"] = [size, size]
    description["renderer"] = {"spp": spp, "spp_step": spp, "output_file": "tungsten.png"}
    with tempfile.TemporaryDirectory() as folder:
        edited = Path(folder) / "scene.json"
        edited.write_text(json.dumps(description))
        ours = [PROGRAM, "render", scene, "--resolution", f"{size}x{size}", "--spp", spp]
        ours += ["-o", Path(folder) / "delray.png", "--quiet"]
        commands = [ours, [*ours, *PATH]]
        if tungsten := Tungsten.program():
            commands.append([tungsten, "-t", CORES, "-i", scene.parent, "-d", folder, edited])

        def run(command: Sequence[object]) -> float:
            start = time.perf_counter()
            subprocess.run([str(word) for word in command], check=True, capture_output=True)
            return time.perf_counter() - start

        times = np.min([[run(command) for command in commands] for _ in range(5)], axis=0)
    return [*(f"{took:.2f}" for took in times), "skipped"][:3]


def report_processes(folder: Path) -> None:
    box, kitchen = (folder.resolve() / name / "scene.json" for name in ("cornell-box", "kitchen"))
    rows = [
        ["cornell-box, 256x256, 16 spp", *whole_runs(box, 256, 16)],
        ["kitchen, 16x16, 1 spp: loading", *whole_runs(kitchen, 16, 1)],
    ]
    header = ["Render", "delray", "`--integrator path`", "Tungsten"]
    print_table("Seconds from the start of the process to the PNG", header, rows)

    def peak(view: View, threads: int, spp: int) -> float:
        with tempfile.TemporaryDirectory() as name:
            stats = Delray(view, threads=threads).save(spp, 1, Path(name) / "frame.exr")
        return float(stats["peak_memory_bytes"]) / 1e6

    per_thread = (peak(View(box, 512, 512), 64, 8) - peak(View(box, 512, 512), 2, 8)) / 62
    rows = [
        ["kitchen, 1280x720", f"{peak(full_view(kitchen), CORES, 1):.0f}"],
        ["kitchen, 3840x2160", f"{peak(View(kitchen, 3840, 2160), CORES, 1):.0f}"],
        ["each further thread", f"{per_thread:.1f}"],
    ]
    print_table("Peak memory with the defaults", ["Render", "MB"], rows)


def report_serial(scene: Path) -> None:
    """While one thread works alone, the other cores are idle."""
    rows = []
    for spp in (1, 16):
        before = os.times()
        with tempfile.TemporaryDirectory() as folder:
            Delray(full_view(scene)).save(spp, 1, Path(folder) / "frame.exr")
            after = os.times()
        busy = sum(after[2:4]) - sum(before[2:4])
        serial = (CORES * (after.elapsed - before.elapsed) - busy) / max(CORES - 1, 1)
        rows.append([spp, f"{busy:.1f}", f"{serial:.2f}", f"{serial / busy:.1%}"])
    header = ["spp", "Processor seconds", "Serial seconds", "Serial fraction"]
    print_table(f"A whole render of {scene.parent.name}, to a frame EXR", header, rows)


def main() -> None:
    parser = scene_parser(__doc__, ("cornell-box", "veach-mis", *INTERIORS))
    parser.add_argument("--spp", type=int, default=16)
    parser.add_argument("--seeds", type=int, default=4)
    arguments = parser.parse_args()
    views = {
        name: reduced_view(arguments.folder / name / "scene.json") for name in arguments.scenes
    }
    scenes = {name: take_turns(v, arguments.spp, arguments.seeds) for name, v in views.items()}
    report_efficiency(scenes)
    report_speed(scenes, arguments.spp)
    report_processes(arguments.folder)
    report_serial(arguments.folder / "kitchen" / "scene.json")


if __name__ == "__main__":
    main()
