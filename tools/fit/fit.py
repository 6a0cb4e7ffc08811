"""Fits the constants of `fused`, in denoise/fusion/tuning.h. See docs/fitting.md."""

import argparse
import math
import statistics
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from constants import read_constants, with_constants
from examples import Example, find_examples, render_examples, scene_name

ROOT = Path(__file__).resolve().parents[2]
# It sets the method's time, which the fit does not see.
NEVER_FITTED = "reach.*"
# A constant stays within this factor of its start, or one that hardly matters would drift away.
MOST_CHANGE = 100

Values = Sequence[float]
Errors = Callable[[Values], list[float]]


@contextmanager
def errors_of(examples: Sequence[Example], build: Path, method: str) -> Iterator[Errors]:
    """Gives a function from the constants to each example's relMSE."""
    files = [file for example in examples for file in (example.frame, example.reference)]
    command = [str(build / "fusion_errors"), method, *map(str, files)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:

        def errors(values: Values) -> list[float]:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(f"{' '.join(map(str, values))}\n".encode())
            # Where it gives no answer, it has said why.
            return [float(word) for word in (process.stdout.readline() or sys.exit(1)).split()]

        yield errors


def scaled(values: Values, indices: Sequence[int], logarithms: Values) -> list[float]:
    result = list(values)
    for index, logarithm in zip(indices, logarithms, strict=True):
        result[index] *= math.exp(logarithm)
    return result


def free_constants(start: dict[str, float], patterns: Sequence[str], errors: Errors) -> list[int]:
    """Those that are asked for and make a difference, as a zero or `oidn_spp` may not."""
    values = list(start.values())
    unchanged = errors(values)
    return [
        index
        for index, name in enumerate(start)
        if any(fnmatch(name, pattern) for pattern in patterns)
        and not fnmatch(name, NEVER_FITTED)
        and errors(scaled(values, [index], [-1])) != unchanged
    ]


def minimise(
    start: Values, free: Sequence[int], errors: Errors, options: argparse.Namespace
) -> list[float]:
    """CMA-ES on the logarithms. The result has two digits, and is never worse than the start."""
    with warnings.catch_warnings(action="ignore"):  # that it could plot with Matplotlib
        import cma

    def cost(values: Values) -> float:
        return statistics.geometric_mean(errors(values))

    limit = math.log(MOST_CHANGE)
    settings = {"seed": options.seed, "bounds": [-limit, limit], "verbose": -9}
    search = cma.CMAEvolutionStrategy([0.0] * len(free), options.step, settings)
    while search.countevals < options.evaluations and not search.stop():
        tries = search.ask()
        search.tell(tries, [cost(scaled(start, free, logarithms)) for logarithms in tries])
        if search.countiter % 10 == 0:
            print(f"{search.countevals} evaluations: {search.best.f:.5g}", file=sys.stderr)

    def rounded(logarithms: Values) -> list[float]:
        values = enumerate(scaled(start, free, logarithms))
        return [float(f"{value:.2g}") if index in free else value for index, value in values]

    found = [search.result.xfavorite, search.result.xbest] if search.countevals else []
    return min([list(start), *map(rounded, found)], key=cost)


def report(examples: Sequence[Example], held_out: Sequence[str], old: Values, new: Values) -> None:
    def show(name: str, scenes: Sequence[str]) -> None:
        chosen = [index for index, example in enumerate(examples) if example.scene in scenes]
        before, after = (statistics.geometric_mean(row[i] for i in chosen) for row in (old, new))
        print(f"{name}: relMSE {before:.4g} before, {after:.4g} after, ratio {after / before:.3f}")

    fitted = sorted({example.scene for example in examples} - set(held_out))
    for title, scenes in ("fitted", fitted), ("held out", held_out):
        show(title, scenes)
        for scene in scenes:
            show(f"  {scene}", [scene])


def run(options: argparse.Namespace) -> None:
    examples = find_examples(options.folder)
    if unknown := set(options.hold_out) - {example.scene for example in examples}:
        sys.exit(f"{options.folder} has no frames of {', '.join(sorted(unknown))}")
    fitted = [example for example in examples if example.scene not in options.hold_out]
    if not fitted:
        sys.exit("every scene is held out, which leaves none to fit")

    header = options.start.read_text()
    constants = read_constants(header)
    start = list(constants.values())
    with errors_of(fitted, options.build, options.method) as errors:
        if not all(0 < error < math.inf for error in errors(start)):
            sys.exit("a window is too wide, or an example has no finite error above 0")
        free = free_constants(constants, options.only, errors)
        if len(free) < 2:
            sys.exit(f"a fit needs two constants that matter to {options.method}")
        print(f"Fitting {len(free)} of {len(start)} constants to {len(fitted)} frames", flush=True)
        best = minimise(start, free, errors, options)
    options.output.write_text(with_constants(header, best))
    with errors_of(examples, options.build, options.method) as errors:
        report(examples, options.hold_out, errors(start), errors(best))


def render(options: argparse.Namespace) -> None:
    view = ["--resolution", options.resolution]
    view += [word for change in options.set for word in ("--set", change)]
    for scene in options.scenes:
        folder = options.folder / scene_name(scene)
        delray = options.build / "delray"
        try:
            render_examples(delray, scene, folder, options.spp, options.reference_spp, view)
        except subprocess.CalledProcessError as failure:
            sys.exit(failure.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("render", help="make raw frames and references of scenes")
    command.set_defaults(action=render)
    command.add_argument("folder", type=Path)
    command.add_argument("scenes", type=Path, nargs="+")
    command.add_argument("--resolution", default="320x180", metavar="WxH")
    command.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    command.add_argument("--spp", type=int, nargs="+", default=[4, 24, 160])
    command.add_argument("--reference-spp", type=int, default=16384)

    command = commands.add_parser("run", help="fit the constants to such a folder")
    command.set_defaults(action=run)
    command.add_argument("folder", type=Path)
    command.add_argument("--hold-out", nargs="+", required=True, metavar="NAME")
    command.add_argument("-o", "--output", type=Path, required=True, help="the new tuning.h")
    command.add_argument("--start", type=Path, default=ROOT / "denoise/fusion/tuning.h")
    command.add_argument("--only", nargs="+", default=["*"], metavar="PATTERN")
    command.add_argument("--method", default="fused", help="with any settings")
    command.add_argument("--evaluations", type=int, default=3000)
    command.add_argument("--step", type=float, default=0.5, help="of the logarithms, at first")
    command.add_argument("--seed", type=int, default=1)

    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
