"""Write files/ with other programs' encoders. Needs numpy, Pillow, opencv-python and OpenEXR.

Each is 16x12, and channel c of pixel (x, y) is 40 + 40c + 4x + 2y, over 256 if it is a float.
"""

import os
from pathlib import Path

import cv2
import numpy as np
import OpenEXR
from PIL import Image

folder = Path(__file__).parent / "files"
folder.mkdir(exist_ok=True)
os.chdir(folder)

y, x, c = np.mgrid[:12, :16, :4]
levels = (40 + 40 * c + 4 * x + 2 * y).astype(np.uint8)
rgb = Image.fromarray(levels[..., :3])
grey = Image.fromarray(levels[..., 0])
grey.save("grey.png")
Image.fromarray(levels[..., :2]).save("grey_alpha.png")
rgb.quantize(256).save("palette.png")
rgb.save("color_key.png", transparency=(40, 80, 120))
cv2.imwrite("rgb16.png", levels[..., 2::-1].astype(np.uint16) * 256)

best = {"quality": 98, "subsampling": 0, "optimize": True}
grey.save("grey.jpg", **best)
rgb.save("progressive.jpg", progressive=True, **best)
rgb.convert("CMYK").save("cmyk.jpg", **best)
exif = Image.Exif()
exif[0x112] = 6
rgb.transpose(Image.Transpose.ROTATE_90).save("rotated.jpg", exif=exif, **best)
rgb.save("plain.tga")
Image.fromarray(levels).save("packed.tga", compression="tga_rle", orientation=1)

floats = levels[..., :3].astype(np.float32) / 256
cv2.imwrite("packed.hdr", floats[..., ::-1])


def layer(prefix, values, dtype=np.float16):
    return {prefix + name: values[..., i].astype(dtype) for i, name in enumerate("RGB")}


def header(**more):
    return {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage, **more}


tiles = OpenEXR.TileDescription()
tiles.xSize = tiles.ySize = 8
OpenEXR.File(header(type=OpenEXR.tiledimage, tiles=tiles), layer("", floats)).write("tiled.exr")
blender = layer("View.Albedo.", 0 * floats) | layer("View.Combined.", floats)
OpenEXR.File(header(), blender).write("layers.exr")
depth = OpenEXR.Part(header(), {"Z": floats[..., 1].copy()}, "depth")
OpenEXR.File([depth, OpenEXR.Part(header(), layer("", floats), "main")]).write("parts.exr")

rec709_to_acescg = [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0134], [0.0206, 0.1096, 0.8698]]
acescg = header(chromaticities=(0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767))
OpenEXR.File(acescg, layer("", floats @ np.transpose(rec709_to_acescg))).write("aces.exr")
