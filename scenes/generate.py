"""Makes the example scenes' meshes and textures. Needs NumPy and Pillow."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.floating]
Points = Sequence[tuple[float, float]]
HERE = Path(__file__).parent


class Obj:
    """An OBJ file in the making. Smoothing groups stand in for normals, to keep it small."""

    def __init__(self, *header: str) -> None:
        self.lines = list(header)
        self.vertices = self.uvs = self.groups = 0

    def material(self, name: str) -> None:
        self.lines.append(f"usemtl {name}")

    def add_vertices(self, points: Array) -> int:
        """Returns the first one's number."""
        rows = points.reshape(-1, 3).round(5) + 0.0
        self.lines += ["v " + " ".join(f"{x:g}" for x in row) for row in rows]
        self.vertices += len(rows)
        return self.vertices - len(rows) + 1

    def tube(self, rings: Array, closed: bool = False, v: Array | None = None) -> None:
        """Joins rings of points into a smooth surface; `v` is each ring's texture coordinate."""
        count, around = rings.shape[:2]
        first, first_uv = self.add_vertices(rings), self.uvs + 1
        if v is not None:
            self.lines += [f"vt {j / around:.4g} {t:.4g}" for t in v for j in range(around + 1)]
            self.uvs += count * (around + 1)

        def corner(i: int, j: int) -> str:
            vertex = first + i % count * around + j % around
            return str(vertex) if v is None else f"{vertex}/{first_uv + i * (around + 1) + j}"

        self.groups += 1
        self.lines.append(f"s {self.groups}")
        for i in range(count if closed else count - 1):
            for j in range(around):
                quad = corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)
                self.lines.append("f " + " ".join(quad))

    def lathe(self, profile: Array, around: int = 48, textured: bool = False) -> None:
        """Turns (radius, height) points about y. A profile that rises faces outward."""
        angle = np.linspace(0, 2 * np.pi, around, endpoint=False)
        radius, height = profile[:, :1], profile[:, 1:]
        rings = np.stack([radius * np.sin(angle), height + 0 * angle, radius * np.cos(angle)], -1)
        arc = np.cumsum(np.linalg.norm(np.diff(profile, axis=0, prepend=profile[:1]), axis=1))
        self.tube(rings, v=arc / arc[-1] if textured else None)

    def prism(self, outline: Points, depth: float) -> None:
        """Thickens a counter-clockwise outline in the xy plane."""
        n = len(outline)
        front = self.add_vertices(np.array([(x, y, depth / 2) for x, y in outline]))
        back = self.add_vertices(np.array([(x, y, -depth / 2) for x, y in outline]))
        faces = [[front + i for i in range(n)], [back + i for i in reversed(range(n))]]
        faces += [[front + i, back + i, back + (i + 1) % n, front + (i + 1) % n] for i in range(n)]
        self.lines += ["s off"] + ["f " + " ".join(map(str, face)) for face in faces]

    def save(self, name: str) -> None:
        (HERE / "models" / name).write_text("\n".join(self.lines) + "\n")


def rounded(points: Points, steps: int = 2) -> Array:
    """Chaikin's corner cutting, keeping both ends."""
    p = np.array(points)
    for _ in range(steps):
        cuts = np.stack([0.75 * p[:-1] + 0.25 * p[1:], 0.25 * p[:-1] + 0.75 * p[1:]], 1)
        p = np.concatenate([p[:1], cuts.reshape(-1, 2)[1:-1], p[-1:]])
    return p


def make_vase() -> None:
    radii = [0, 0.14, 0.16, 0.14, 0.26, 0.33, 0.27, 0.1, 0.08, 0.1, 0.16, 0.14, 0.07, 0.05]
    heights = [0, 0, 0.01, 0.05, 0.22, 0.48, 0.66, 0.75, 0.85, 0.94, 1, 1.005, 0.92, 0.75]
    obj = Obj()
    obj.lathe(rounded(list(zip(radii, heights, strict=True))), textured=True)
    obj.save("vase.obj")


def make_bowl() -> None:
    outside = [(0, 0), (0.4, 0), (0.42, 0.02), (0.4, 0.08), (0.8, 0.22), (1, 0.55), (1.02, 0.6)]
    obj = Obj()
    obj.lathe(rounded([*outside, (0.98, 0.6), (0.95, 0.52), (0.76, 0.25), (0.35, 0.11), (0, 0.1)]))
    obj.save("bowl.obj")


def make_wine_glass() -> None:
    """Three surfaces, one for each pair of glass, wine and air."""
    foot = [(0, 0.004), (0.18, 0.001), (0.19, 0.01), (0.17, 0.018), (0.04, 0.035), (0.018, 0.1)]
    cup = [(0.016, 0.36), (0.04, 0.44), (0.2, 0.52), (0.235, 0.68), (0.17, 0.98), (0.164, 1)]
    inside = [(0.157, 1), (0.161, 0.97), (0.226, 0.68), (0.19, 0.53), (0.05, 0.465), (0, 0.462)]
    profile = rounded(foot + cup + inside)
    level = int(np.flatnonzero(profile[:, 1] > 0.66)[-1])
    obj = Obj()
    obj.material("glass")
    obj.lathe(profile[: level + 1])
    obj.material("wet glass")
    obj.lathe(profile[level:])
    obj.material("wine")
    obj.lathe(np.array([profile[level], (0, profile[level, 1])]))
    obj.save("wine-glass.obj")


def make_knot() -> None:
    """A (2, 3) torus knot, which lies on y = 0."""
    t = np.linspace(0, 2 * np.pi, 168, endpoint=False)
    outward = np.stack([np.cos(2 * t), 0 * t, np.sin(2 * t)], -1)
    normal = outward * np.cos(3 * t)[:, None] + np.outer(np.sin(3 * t), [0, 1, 0])
    curve = 0.55 * outward + 0.27 * normal + [0, 0.45, 0]
    side = np.cross(np.roll(curve, -1, 0) - np.roll(curve, 1, 0), normal)
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    angle = np.linspace(0, 2 * np.pi, 20, endpoint=False)[:, None]
    section = normal[:, None] * np.cos(angle) + side[:, None] * np.sin(angle)
    obj = Obj()
    obj.tube(curve[:, None] + 0.18 * section, closed=True)
    obj.save("knot.obj")


def make_arch() -> None:
    """One bay of an arcade, 2.4 wide, with a column at its left end."""
    obj = Obj("mtllib arch.mtl")
    obj.material("plaster")
    arc = [(-np.cos(a), 2.4 + np.sin(a)) for a in np.linspace(0, np.pi, 33)]
    obj.prism([(-1.2, 2.4), *arc, (1.2, 2.4), (1.2, 4), (-1.2, 4)], 0.4)
    obj.material("stone")
    for low, high in (0, 0.14), (2.3, 2.4):
        obj.prism([(-1.45, low), (-0.95, low), (-0.95, high), (-1.45, high)], 0.5)
    radii = [0.21, 0.25, 0.21, 0.17, 0.21, 0.16, 0.16, 0.135, 0.135, 0.175, 0.135, 0.14, 0.24, 0.23]
    heights = [0.14, 0.19, 0.24, 0.26, 0.3, 0.33, 0.5, 1.95, 2.02, 2.05, 2.08, 2.15, 2.26, 2.3]
    profile = rounded(list(zip(radii, heights, strict=True)), 1)
    angle = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    obj.tube(
        np.array([[(r * np.sin(a) - 1.2, y, r * np.cos(a)) for a in angle] for r, y in profile])
    )
    obj.save("arch.obj")


def noise(size: int, across: float, down: float, seed: int) -> Array:
    """Tiling noise of unit variance, with about that many features across and down."""
    frequency = np.fft.fftfreq(size, 1 / size)
    falloff = (1 + (frequency / across) ** 2 + (frequency[:, None] / down) ** 2) ** -1.5
    white = np.random.default_rng(seed).standard_normal((size, size))
    field = np.fft.ifft2(np.fft.fft2(white) * falloff).real
    return np.asarray(field / field.std())


def blend(first: Sequence[float] | Array, second: Sequence[float] | Array, weight: Array) -> Array:
    share = np.clip(weight, 0, 1)[..., None]
    return np.asarray(np.multiply(first, 1 - share) + np.multiply(second, share))


def save_picture(name: str, values: Array, size: int) -> None:
    picture = Image.fromarray((np.clip(values, 0, 1) * 255).round().astype(np.uint8))
    picture.resize((size, size), Image.Resampling.BOX).save(HERE / "textures" / name, quality=75)


def make_wood() -> None:
    y = np.arange(1024)[:, None] / 1024
    plank = (y * 6).astype(int)
    rings = 60 * y + 1.3 * noise(1024, 0.8, 4, 1) + 0.1 * noise(1024, 6, 60, 2)
    grain = 0.3 * (rings % 1) ** 2 + 0.1 * noise(1024, 8, 300, 3) + 0.1 * noise(1024, 1, 12, 4)
    grain = np.take_along_axis(grain, (np.arange(1024) + 389 * plank) % 1024, 1)
    color = blend((0.62, 0.43, 0.27), (0.27, 0.15, 0.09), 0.35 + grain + 0.1 * np.sin(2.3 * plank))
    save_picture("wood.jpg", blend(color, (0.08, 0.05, 0.03), 1.0 * (y * 6 % 1 < 0.012)), 1024)


def make_porcelain() -> None:
    """Overlapping waves in cobalt, between bands."""
    u, v = np.meshgrid(np.linspace(0, 1, 2048), np.linspace(1, 0, 2048))
    x, y = u * 14, v * 11
    radius = np.ones_like(x)
    for above in 2, 1, 0, -1:
        row = np.floor(y * 4) + above - 1
        distance = 2 * np.hypot((x + row / 2) % 1 - 0.5, y - row / 4)
        radius = np.where((distance < 1) & (y >= row / 4), distance, radius)
    waves = (radius * 4 % 1 > 0.5) & (v > 0.18) & (v < 0.6)
    bands = [(0.1, 0.15), (0.165, 0.18), (0.6, 0.612), (0.625, 0.66), (0.81, 0.85)]
    ink = waves | np.any([(v > low) & (v < high) for low, high in bands], axis=0)
    save_picture("porcelain.jpg", blend((0.97, 0.97, 0.95), (0.12, 0.24, 0.62), 1.0 * ink), 768)


def make_tiles() -> None:
    """Terracotta octagons with small glazed squares between them."""
    x, y = np.meshgrid(np.linspace(0, 4, 1024), np.linspace(0, 4, 1024))
    across, down = np.abs(x % 1 - 0.5), np.abs(y % 1 - 0.5)
    tone = np.random.default_rng(5).random((5, 5))[y.astype(int), x.astype(int)]
    clay = blend((0.8, 0.53, 0.38), (0.66, 0.36, 0.25), tone + 0.15 * noise(1024, 14, 14, 6))
    corner = across + down - 0.78
    color = blend(clay, (0.15, 0.36, 0.44), 1.0 * (corner > 0))
    joint = (np.abs(corner) < 0.016) | ((np.maximum(across, down) > 0.488) & (corner < 0))
    save_picture("tiles.jpg", blend(color, (0.82, 0.78, 0.7), 1.0 * joint), 512)


def save_hdr(name: str, radiance: Array) -> None:
    """Radiance's RGBE, without run lengths."""
    exponent = np.frexp(radiance.max(-1, keepdims=True))[1]
    pixels = np.concatenate([np.ldexp(radiance, 8 - exponent), exponent + 128], -1)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(pixels)} +X {pixels.shape[1]}\n"
    (HERE / "textures" / name).write_bytes(header.encode() + pixels.astype(np.uint8).tobytes())


def make_environments() -> None:
    """Longitude runs from +x toward +z, in degrees."""
    longitude, latitude = np.meshgrid(np.linspace(-180, 180, 256), np.linspace(90, -90, 128))

    def panel(at: float, up: float, width: float, height: float) -> Array:
        edge = np.minimum(width / 2 - np.abs(longitude - at), height / 2 - np.abs(latitude - up))
        return np.asarray(np.clip(edge / 1.5 + 0.5, 0, 1))

    room = blend((0.1, 0.08, 0.06), (0.26, 0.24, 0.23), latitude / 60 + 0.3)
    for at in 139, 160:
        for up in 21, 41:
            room = blend(room, (11, 10.3, 9.3), panel(at, up, 18, 17))
    room = blend(room, (1.1, 1.35, 1.8), panel(25, 30, 22, 45))
    save_hdr("studio.hdr", blend(room, (0.9, 0.8, 0.65), panel(90, 62, 70, 18)))

    sky = blend((0.8, 0.95, 1.1), (0.12, 0.36, 1.1), np.sqrt(np.clip(latitude / 60, 0, 1)))
    save_hdr("sky.hdr", sky[::2, ::8])


def main() -> None:
    for folder in "models", "textures":
        (HERE / folder).mkdir(exist_ok=True)
    make_vase()
    make_bowl()
    make_wine_glass()
    make_knot()
    make_arch()
    make_wood()
    make_porcelain()
    make_tiles()
    save_picture("grain.png", 0.5 + 0.13 * noise(256, 45, 45, 7), 256)
    make_environments()


if __name__ == "__main__":
    main()
