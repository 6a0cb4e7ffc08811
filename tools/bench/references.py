"""How much sooner `delray reference` reaches an error than path tracing and Tungsten do.

All three are unbiased, so half the squared difference of two seeds is the error of one, and the
time to reach a given error is in proportion to error x seconds.
"""

import numpy as np
from common import INTERIORS, Delray, middle_view, print_table, scene_parser
from peers import Array, Render, Tungsten


def costs(first: Render, second: Render, level: Array) -> tuple[float, float]:
    """relMSE x seconds, of all pixels and without the worst 0.1%."""
    errors = np.sort(((first.color - second.color) ** 2 / 2 / (level**2 + 0.01)).mean(2), None)
    seconds = (first.seconds + second.seconds) / 2
    return errors.mean() * seconds, errors[: int(0.999 * errors.size)].mean() * seconds


def main() -> None:
    parser = scene_parser(__doc__, INTERIORS)
    parser.add_argument("--size", type=int, nargs=2, default=(224, 160), help="of the middle part")
    parser.add_argument("--spp", type=int, default=256, help="the others get a quarter of this")
    arguments = parser.parse_args()
    rows = []
    for name in arguments.scenes:
        view = middle_view(arguments.folder / name / "scene.json", *arguments.size)
        reference = Delray(view, command="reference")
        first, second = (reference.render(arguments.spp, seed) for seed in (1, 2))
        level = (first.color + second.color) / 2
        own = costs(first, second, level)
        rivals = [Delray(view, ("--integrator", "path")).render]
        rivals += [Tungsten(view).render] if Tungsten.available(view.scene) else []
        cells = []
        for render in rivals:
            other = costs(render(arguments.spp // 4, 1), render(arguments.spp // 4, 2), level)
            cells.append(f"{other[0] / own[0]:.1f}x ({other[1] / own[1]:.1f}x)")
        rows.append([name, *cells, "skipped"][:3])
    title = "How much sooner a reference reaches an error (and without the worst 0.1% of pixels)"
    print_table(title, ["Scene", "Than `--integrator path`", "Than Tungsten"], rows)


if __name__ == "__main__":
    main()
