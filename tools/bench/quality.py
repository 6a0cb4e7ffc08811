"""The error of delray's reconstructions at equal time with the peers, and at equal spp.

The middle of each scene is rendered once, stopping at each count of SPPS. The error at a peer's
time is interpolated between the two stops round it. The first run also makes the converged images,
which takes as long as the rest.
"""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import (
    FITTED,
    INTERIORS,
    ROOT,
    Delray,
    geometric_mean,
    middle_view,
    print_table,
    read_seconds,
    reconstruct,
    reduced_view,
    scene_parser,
)
from converged import (
    Reference,
    delray_reference,
    mitsuba_reference,
    published_middle,
    published_reduced,
)
from peers import Array, Mitsuba, Oidn, Render, Tungsten
from PIL import Image, ImageDraw

SPPS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
BUDGETS = (16, 64, 256)
OWN = "delray's path tracing"
OURS = ("fused", "fused:prior=oidn")
METHODS = ("none", "l2", "l1", "nlm", "filtered", "fused")
ABLATIONS = {
    "filtered": "outliers=off prefilter=off enhance=off levels=1 levels=3 upsampling=bilinear "
    "window=5 gradient=0 albedo=0 normal=0 pilot=0 upsampled=0",
    "fused": "rounds=0 rounds=1 energy=off",
}


@dataclass(frozen=True)
class Point:
    spp: int
    render: Render
    errors: Array  # relMSE, the same without the worst 0.1% of pixels, and FLIP


class Sweep:
    """One scene's frames at each of SPPS."""

    def __init__(self, scene: Path, reduced: bool, cache: Path, folder: Path) -> None:
        self.view = view = reduced_view(scene) if reduced else middle_view(scene, 224, 160)
        self.reduced = reduced
        self.truth = delray_reference(view, cache, 4096 if reduced else 2048)
        self.frames = {spp: folder / f"{view.scene.parent.name}{spp}.exr" for spp in SPPS}
        running = folder / f"{view.scene.parent.name}.exr"
        for spp, frame in self.frames.items():
            Delray(view).save(spp, 1, running, "--resume", "--reconstruct", "none")
            shutil.copy(running, frame)

    def relmse(self, method: str, spp: int) -> float:
        return self.truth.relmse(reconstruct(self.frames[spp], method).color)[0]

    def curve(self, method: str) -> list[Point]:
        points = []
        for spp, frame in self.frames.items():
            image = reconstruct(frame, method)
            whole = Render(image.color, image.seconds + read_seconds(frame, "render"))
            points.append(Point(spp, whole, np.array(self.truth.errors(image.color))))
        return points


def errors_at(curve: list[Point], seconds: float) -> Array:
    """Past the last stop, that stop's."""
    times = np.log([point.render.seconds for point in curve])
    columns = np.log([point.errors for point in curve]).T
    return np.exp([np.interp(np.log(seconds), times, column) for column in columns])


Rival = tuple[str, Callable[[int, int, bool], Render], Reference]


def rivals(sweep: Sweep, oidn: Oidn, cache: Path) -> Iterator[Rival]:
    view = sweep.view
    yield OWN, Delray(view, ("--integrator", "path")).render, sweep.truth
    if Tungsten.available(view.scene):
        truth = published_reduced(view) if sweep.reduced else published_middle(view, oidn, cache)
        yield "Tungsten", Tungsten(view).render, truth
        yield "Tungsten, adaptive", Tungsten(view, adaptive=True).render, truth
    else:
        print("Tungsten: skipped")
    if Mitsuba.available(view.scene):
        mitsuba = Mitsuba(view)
        yield "Mitsuba 3", mitsuba.render, mitsuba_reference(mitsuba, oidn, cache, 1024)
    else:
        print(f"Mitsuba 3 on {view.scene.parent.name}: skipped")


@dataclass(frozen=True)
class Match:
    rival: str
    theirs: Point
    gains: dict[str, Array]  # their errors over ours, by method
    ours: Point  # the default's last stop within their time


def play(sweep: Sweep, oidn: Oidn, cache: Path) -> list[Match]:
    curves = {method: sweep.curve(method) for method in OURS}
    matches = []
    for name, render, truth in rivals(sweep, oidn, cache):
        for spp in BUDGETS:
            image = oidn.denoise(render(spp, 2, True))
            theirs = Point(spp, image, np.array(truth.errors(image.color)))
            gains = {m: theirs.errors / errors_at(c, image.seconds) for m, c in curves.items()}
            within = [p for p in curves["fused"] if p.render.seconds <= image.seconds]
            matches.append(Match(name, theirs, gains, (within or curves["fused"])[-1]))
    return matches


def hardest(matches: list[Match], own: bool, spp: int) -> list[Match]:
    """The one in which delray does worst, if there is any."""
    fitting = [m for m in matches if (m.rival == OWN) == own and m.theirs.spp == spp]
    return sorted(fitting, key=lambda match: float(match.gains["fused"][0]))[:1]


def report_equal_time(matches: dict[str, list[Match]], own: bool) -> None:
    def cells(gains: dict[str, Array]) -> list[str]:
        return [f"{gain:.2f}x" for gain in (*gains[OURS[0]], gains[OURS[1]][0])]

    rows = []
    for spp in BUDGETS:
        best = {scene: m for scene in matches for m in hardest(matches[scene], own, spp)}
        for scene, m in best.items():
            theirs = [f"{m.theirs.render.seconds:.2f}", f"{1e3 * m.theirs.errors[0]:.2f}"]
            name = f"{scene} (fitted)" if scene in FITTED else scene
            rows.append([spp, name, *([] if own else [m.rival]), *theirs, *cells(m.gains)])
        if unseen := [m for scene, m in best.items() if scene not in FITTED]:
            logs = {k: np.log([m.gains[k] for m in unseen]) for k in OURS}
            means = cells({k: np.exp(values.mean(0)) for k, values in logs.items()})
            blank = [""] * (2 if own else 3)
            rows.append([spp, "**mean of the others**", *blank, *(f"**{x}**" for x in means)])
    header = ["Their spp", "Scene", *([] if own else ["Best peer"]), "Seconds", "1000 x relMSE"]
    header += ["relMSE", "Less worst 0.1%", "FLIP", "relMSE, `--prior oidn`"]
    rival = OWN if own else "the best peer"
    print_table(f"How much lower the error is than with {rival} and OIDN", header, rows)


def report_equal_spp(sweeps: dict[str, Sweep]) -> None:
    counts = (4, 8, 16, 32, 64, 256, 1024)
    rows = [
        [scene, f"`{method}`", *(f"{1e3 * sweep.relmse(method, spp):.3g}" for spp in counts)]
        for scene, sweep in sweeps.items()
        for method in METHODS
    ]
    print_table("1000 x relMSE by spp", ["Scene", "Method", *counts], rows)

    def error(method: str, spp: int) -> float:
        return geometric_mean(sweep.relmse(method, spp) for sweep in sweeps.values())

    counts_ablated = (8, 32, 256)
    rows = []
    for method, settings in ABLATIONS.items():
        usual = {spp: error(method, spp) for spp in counts_ablated}
        for spec in (f"{method}:{setting}" for setting in settings.split()):
            rows.append([f"`{spec}`", *(f"{error(spec, n) / usual[n]:.2f}" for n in usual)])
    print_table("relMSE over that with the defaults", ["Method", *counts_ablated], rows)

    brightness: dict[str, list[str]] = defaultdict(list)
    for scene, sweep in sweeps.items():
        for spp in counts_ablated:
            image = reconstruct(sweep.frames[spp], "fused").color
            brightness[scene].append(f"{image.mean() / sweep.truth.image.mean():.3f}")
    rows = [[scene, *ratios] for scene, ratios in brightness.items()]
    print_table("The mean of `fused` over the true mean", ["Scene", *counts_ablated], rows)


def save_picture(file: Path, sweeps: dict[str, Sweep], matches: dict[str, list[Match]]) -> None:
    """The middle of each scene at the smallest budget, with pixels enlarged."""
    width, height, zoom = 120, 90, 3
    sheet = Image.new("RGB", (3 * width * zoom, len(sweeps) * height * zoom))
    for row, (scene, sweep) in enumerate(sweeps.items()):
        match = (hardest(matches[scene], False, BUDGETS[0]) or matches[scene])[0]
        panels = {
            f"{name}, {point.spp} spp, {point.render.seconds:.1f} s": point.render.color
            for name, point in ((f"{match.rival} + OIDN", match.theirs), ("delray", match.ours))
        }
        exposure = 0.25 / np.median(sweep.truth.image)
        for column, (label, image) in enumerate({**panels, "converged": sweep.truth.image}.items()):
            top, left = (image.shape[0] - height) // 2, (image.shape[1] - width) // 2
            light = exposure * image[top : top + height, left : left + width].clip(0)
            pixels = (255 * (light / (1 + light)) ** (1 / 2.2)).astype(np.uint8)
            panel = Image.fromarray(pixels.repeat(zoom, 0).repeat(zoom, 1))
            ImageDraw.Draw(panel).text((4, 2), label, font_size=15, stroke_width=2, stroke_fill=0)
            sheet.paste(panel, (column * width * zoom, row * height * zoom))
    sheet.save(file)


def main() -> None:
    parser = scene_parser(__doc__, INTERIORS)
    parser.add_argument("--reduced", action="store_true", help="whole pictures, a fifth as wide")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "converged")
    parser.add_argument("--picture", type=Path, help="where to save a side-by-side PNG")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = {scene: arguments.folder / scene / "scene.json" for scene in arguments.scenes}
        sweeps = {
            scene: Sweep(file, arguments.reduced, arguments.cache, Path(folder))
            for scene, file in files.items()
        }
        if Oidn.available():
            oidn = Oidn()
            matches = {scene: play(sweep, oidn, arguments.cache) for scene, sweep in sweeps.items()}
            report_equal_time(matches, own=False)
            report_equal_time(matches, own=True)
            if arguments.picture:
                save_picture(arguments.picture, sweeps, matches)
        else:
            print("Open Image Denoise: skipped, and with it the comparison at equal time")
        report_equal_spp(sweeps)


if __name__ == "__main__":
    main()
