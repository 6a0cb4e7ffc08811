"""The pictures and meshes of the parity scenes. No library's version changes their values."""

import random
import shutil
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
# Tungsten rounds decoded colours down to 8 bits. These levels lose under 0.15% by that.
LEVELS = [v for v in range(60, 256) if 0 < (d := 255 * (v / 255) ** 2.2) % 1 < 0.0015 * d]


def noise(seed: int, *shape: int) -> NDArray[np.float64]:
    """Values from 0 to 1. Unlike NumPy, Python promises that its sequence stays the same."""
    generator = random.Random(seed)
    return np.reshape([generator.random() for _ in range(np.prod(shape))], shape)


def levels(seed: int, *shape: int) -> NDArray[np.uint8]:
    picks = (noise(seed, *shape) ** 2 * len(LEVELS)).astype(int)
    return np.array(np.take(LEVELS, picks), np.uint8)


def write_pfm(path: Path, texels: NDArray[np.float64]) -> None:
    header = f"PF\n{texels.shape[1]} {texels.shape[0]}\n-1\n"
    path.write_bytes(header.encode() + texels[::-1].astype("<f4").tobytes())


def write_pictures(folder: Path) -> None:
    alpha = (256 * noise(1, 4, 5)).astype(np.uint8)
    for name in "colors.png", "colors.tga":
        Image.fromarray(np.dstack([levels(2, 4, 5, 3), alpha])).save(folder / name)
    Image.fromarray(levels(3, 3, 4)).save(folder / "grey.png")
    write_pfm(folder / "colors.pfm", noise(4, 4, 5, 3) ** 2)
    # JPEG encoders differ, so this one is kept. It has 3x2 flat patches of LEVELS.
    shutil.copy(ROOT / "tests/parity/colors.jpg", folder)
    shutil.copy(ROOT / "scenes/textures/studio.hdr", folder)

    # Fine, since Tungsten extrapolates slopes over the first half texel.
    wave = np.sin(np.arange(128) * np.pi / 64)
    heights = 128.25 + 50 * wave[:, None] + 50 * np.roll(wave, 15) + 20 * wave[:, None] * wave
    Image.fromarray(heights.astype(np.uint8)).save(folder / "heights.png")

    # The window gives highlights. Tungsten blends the two poles, so their rows are equal.
    sky = 0.1 + 0.5 * noise(5, 8, 12, 3) ** 2
    sky[0] = sky[-1]
    sky[2:4, 9:11] = 4, 3.5, 3
    write_pfm(folder / "sky.pfm", sky)


def write_ball(folder: Path, name: str, rows: int = 6, uv_size: float = 1) -> None:
    """Writes a ball that is open at the poles, as OBJ and as WO3 with three materials."""
    n = 2 * rows + 1  # vertices in a row
    u, v = np.reshape(np.meshgrid(np.linspace(0, 1, n), np.linspace(0, 1, rows + 1)), (2, -1))
    around, up = 2 * np.pi * (u % 1), np.pi * (0.9 * v - 0.45)
    points = np.stack([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)], -1)
    firsts = [n * row + column for row in range(rows) for column in range(n - 1)]
    faces = [(a, a + b, a + c, a % 3) for a in firsts for b, c in ((1, n + 1), (n + 1, n))]
    uv = 0.5 + uv_size * (np.column_stack([u, v]) - 0.5)
    # The normals lean, so that recomputing them shows.
    normals = points + [0.15, 0, 0]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    vertices = np.column_stack([points, normals, uv]).astype("<f4")
    (folder / f"{name}.wo3").write_bytes(
        struct.pack("<Q", len(vertices))
        + vertices.tobytes()
        + struct.pack("<Q", len(faces))
        + np.array(faces, "<i4").tobytes()
    )
    lines = ["v {} {} {}\nvn {} {} {}\nvt {} {}".format(*vertex) for vertex in vertices]
    lines += ["f " + " ".join(f"{i + 1}/{i + 1}/{i + 1}" for i in face[:3]) for face in faces]
    (folder / f"{name}.obj").write_text("\n".join(lines) + "\n")


def write_assets(folder: Path) -> None:
    write_pictures(folder)
    write_ball(folder, "ball")
    write_ball(folder, "fine", rows=16)  # no edge is a crease
    # On either side of the area, 0.5e-6 of the texture, below which Tungsten leaves out the bump.
    write_ball(folder, "small-uv", uv_size=0.012)
    write_ball(folder, "tiny-uv", uv_size=0.006)
