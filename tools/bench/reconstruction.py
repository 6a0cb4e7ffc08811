"""The time of each reconstruction beside Open Image Denoise's, and how it grows with the size."""

import tempfile
from pathlib import Path

from common import Delray, print_table, reconstruct, scene_parser
from peers import Oidn, Render, View, read_layers

METHODS = ("l2", "l1", "nlm", "filtered", "fused")
SIZES = ((1280, 720), (3840, 2160))


def best_times(frame: Path, repeats: int) -> dict[str, float]:
    layers = read_layers(frame)
    noisy = Render(layers[""], 0, layers["albedo"], layers["normal"])
    oidn = Oidn() if Oidn.available() else None
    rounds = []
    for _ in range(repeats):
        times = {f"`{method}`": reconstruct(frame, method).seconds for method in METHODS}
        rounds.append(times | ({"OIDN": oidn.denoise(noisy).seconds} if oidn else {}))
    return {name: min(times[name] for times in rounds) for name in rounds[0]}


def main() -> None:
    arguments = scene_parser(__doc__, ["living-room"]).parse_args()
    for name in arguments.scenes:
        times = []
        for size, spp, repeats in zip(SIZES, (4, 2), (3, 1), strict=True):
            with tempfile.TemporaryDirectory() as folder:
                frame = Path(folder) / "frame.exr"
                view = View(arguments.folder / name / "scene.json", *size)
                Delray(view).save(spp, 1, frame, "--reconstruct", "none")
                times.append(best_times(frame, repeats))
        small, large = times
        rows = [
            [
                method,
                f"{seconds:.3f}",
                f"{seconds / small['OIDN']:.2f}x" if "OIDN" in small else "skipped",
                f"{large[method]:.2f}",
                f"{large[method] / seconds / 9:.2f}x",
            ]
            for method, seconds in small.items()
        ]
        header = ["Method", "1280x720, s", "Of OIDN's", "3840x2160, s", "Per pixel, of 1280x720"]
        print_table(f"Reconstruction of {name}", header, rows)


if __name__ == "__main__":
    main()
