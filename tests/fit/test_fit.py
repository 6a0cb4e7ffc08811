"""The tool that fits the constants of `fused`."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from program import BOX, ROOT, run

sys.path.append(str(ROOT / "tools/fit"))
from constants import read_constants, with_constants  # noqa: E402

HEADER = (ROOT / "denoise/fusion/tuning.h").read_text()
SHIPPED = read_constants(HEADER)


def fit(*words: object, status: int = 0) -> str:
    command = [sys.executable, ROOT / "tools/fit/fit.py", *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stderr if status else result.stdout


def figures(report: str, name: str) -> list[float]:
    found = re.search(rf"^{name}: relMSE (\S+) before, (\S+) after", report, re.MULTILINE)
    assert found, report
    return [float(number) for number in found.groups()]


def write_start(changes: dict[str, float]) -> None:
    Path("start.h").write_text(with_constants(HEADER, list((SHIPPED | changes).values())))


@pytest.fixture(scope="module")
def examples(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("examples")
    sizes = ["--resolution", "32x24", "--spp", 4, "--reference-spp", 256]
    fit("render", folder, BOX, ROOT / "scenes/still-life.json", *sizes)
    return folder


def shipped_error(folder: Path) -> float:
    run("reconstruct", folder / "4spp.exr", "--method", "fused", "-o", "fused.exr")
    scores = run("compare", "fused.exr", folder / "reference.exr", "--json").stdout
    return float(json.loads(scores)["relmse"])


def test_the_header_is_written_as_it_was_read() -> None:
    assert with_constants(HEADER, list(SHIPPED.values())) == HEADER
    values = [float(f"{1.5 * 10.0 ** (i % 16 - 8):.2g}") for i in range(len(SHIPPED))]
    assert list(read_constants(with_constants(HEADER, values)).values()) == values


def test_it_starts_from_the_error_of_the_program(examples: Path, scratch: Path) -> None:
    report = fit("run", examples, "--hold-out", "still-life", "--evaluations", 0, "-o", "new.h")
    for name, scene in ("fitted", "box"), ("held out", "still-life"):
        assert figures(report, name)[0] == pytest.approx(shipped_error(examples / scene), rel=1e-3)
    assert Path("new.h").read_text() == HEADER


def test_it_recovers_from_spoiled_constants(examples: Path, scratch: Path) -> None:
    spoiled = {name: 50 * SHIPPED[name] for name in ("color.1", "patch.1", "patch.2", "dissent.2")}
    write_start(spoiled)
    only = [*spoiled, "reach.*", "oidn_spp"]  # of which the last two must stay
    options = ["--start", "start.h", "--only", *only, "--evaluations", 200, "--step", 1]
    report = fit("run", examples, "--hold-out", "still-life", *options, "-o", "new.h")
    before, after = figures(report, "fitted")
    assert after < 1.02 * shipped_error(examples / "box") < 0.8 * before
    new = read_constants(Path("new.h").read_text())
    assert {name for name in new if new[name] != SHIPPED[name]} <= spoiled.keys()


def test_it_refuses_what_it_cannot_fit(examples: Path, scratch: Path) -> None:
    def refusal(*words: object) -> str:
        return fit("run", examples, "-o", "new.h", "--hold-out", *words, status=1)

    assert "has no frames of kitchen" in refusal("kitchen")
    assert "none to fit" in refusal("box", "still-life")
    assert "needs two constants" in refusal("box", "--method", "l2")
    write_start({"spread.1": 50})
    assert "a window is too wide" in refusal("box", "--start", "start.h")
    Path("start.h").write_text(HEADER.replace(".edge_near = 1,", ""))
    assert "build fusion_errors again" in refusal("box", "--start", "start.h")
    assert not Path("new.h").exists()
