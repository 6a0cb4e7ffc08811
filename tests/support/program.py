"""Running the delray program, and reading its frames with OpenEXR's own reader."""

import csv
import subprocess
import time
from pathlib import Path

import numpy as np
import OpenEXR

ROOT = Path(__file__).parents[2]
BOX = ROOT / "scenes/box.json"
SMALL = [BOX, "--resolution", "24x20"]


def run(*words, status=0, **options):
    result = subprocess.run(["delray", *map(str, words)], capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    return result


def refusal(*words, status=1):
    return run(*words, status=status).stderr


def start(*words):
    return subprocess.Popen(["delray", *map(str, words)], stderr=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def channels(path):
    with OpenEXR.File(str(path), separate_channels=True) as file:
        return {name: channel.pixels.copy() for name, channel in file.channels().items()}


def header(path, key):
    with OpenEXR.File(str(path), header_only=True) as file:
        return file.header().get(f"delray/{key}")


def spp(path):
    return int(header(path, "spp"))


def assert_same_layers(first, second):
    """Raw layers agree to float rounding; what a solver or filter makes of them, nearly so."""
    assert first.keys() == second.keys()
    for name, a in first.items():
        derived = name in ("R", "G", "B", "color") or name.startswith("standard_error")
        b = second[name]
        if derived:
            np.testing.assert_allclose(a, b, rtol=1e-3, atol=1e-4, err_msg=name)
        else:
            np.testing.assert_allclose(a, b, rtol=2e-6, atol=3e-7 * np.abs(a).max(), err_msg=name)


def assert_same_frames(first, second):
    assert header(first, "samples") == header(second, "samples")
    assert_same_layers(channels(first), channels(second))


def set_header(path, key, value):
    """Changes one attribute, as if delray had written that."""
    with OpenEXR.File(str(path), separate_channels=True) as file:
        file.header()[f"delray/{key}"] = value
        file.write(str(path))


def color(path):
    layers = channels(path)
    return np.dstack([layers[name] for name in "RGB"])


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def interrupt(number, saved, *words):
    """Sends the signal once the file `saved` is there."""
    process = start(*words)
    wait_until(Path(saved).exists)
    process.send_signal(number)
    return process.communicate()[1], process.returncode
