"""`delray study`: its numbers, and what it reuses and refuses."""

import json
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from program import SMALL, channels, header, refusal, run, spp, start, table, wait_until

BRIEF = ["--spp", "1,2", "--seeds", "2", "--methods", "path,l2"]


def errors(folder):
    rows = table(f"{folder}/results.csv")
    return {
        (row["method"], int(row["spp"]), int(row["seed"])): float(row["relmse"]) for row in rows
    }


def color(path):
    layers = channels(path)
    return np.stack([layers[name] for name in "RGB"]).astype(float)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*.exr")}


def test_each_row_is_what_render_and_compare_give(scratch):
    renders = {
        "path": ["--integrator", "path"],
        "path+nlm": ["--integrator", "path", "--reconstruct", "nlm"],
        "box:1:rect=0,0,8,8": ["--integrator", "path", "--blur", "box:1:rect=0,0,8,8"],
        "l2:alpha=0.5+stack:1": ["--reconstruct", "l2:alpha=0.5", "--blur", "stack:1"],
        "unbiased": ["--reconstruct", "unbiased"],
    }
    options = ["--methods", ",".join(renders), "--spp", "6,2", "--seeds", "2"]
    printed = run("study", *SMALL, *options, "--reference", "r.exr", "-o", "s").stdout
    found = errors("s")
    assert len(found) == 20
    for method, words in renders.items():
        assert method in printed
        run("render", *SMALL, "--spp", "6", "--seed", "1", *words, "-o", "x.exr")
        expected = json.loads(run("compare", "x.exr", "r.exr", "--json").stdout)
        assert found[method, 6, 1] == pytest.approx(expected["relmse"], rel=1e-3)
    for row in table("s/results.csv"):
        assert float(row["seconds"]) > float(row["render_seconds"]) > 0
    assert Path("s/figures/relmse-seconds.pdf").read_bytes().startswith(b"%PDF")


def test_bias_variance_and_slopes_follow_from_the_images(scratch):
    options = ["--methods", "path,box:3", "--spp", "4,8,32", "--seeds", "5"]
    run("study", *SMALL, *options, "-o", "s")
    truth = color("s/reference.exr")
    noise = np.stack([channels("s/reference.exr")[f"standard_error.{c}"] for c in "RGB"]) ** 2
    images = np.stack([color(path) for path in Path("s").glob("snapshots/*/path-8spp.exr")])
    weight = 1 / (truth**2 + 0.01)
    variance = images.var(axis=0, ddof=1)

    def bias(some):
        squares = (some.mean(axis=0) - truth) ** 2 - some.var(axis=0, ddof=1) / len(some) - noise
        return (squares * weight).mean()

    jackknife = 2 * np.std([bias(np.delete(images, i, axis=0)) for i in range(5)])

    rows = table("s/summary.csv")
    assert float(rows[1]["variance"]) == pytest.approx((variance * weight).mean(), rel=1e-4)
    assert float(rows[1]["squared_bias"]) == pytest.approx(bias(images), rel=1e-3)
    assert jackknife < float(rows[1]["squared_bias_standard_error"]) < (variance * weight).mean()
    assert [row["bias_found"] for row in rows] == ["no"] * 3 + ["yes"] * 3
    corrected = [float(row["relmse_corrected"]) for row in rows[:3]]
    slope = np.polyfit(np.log([4, 8, 32]), np.log(corrected), 1)[0]
    assert float(rows[0]["spp_slope"]) == pytest.approx(slope, rel=1e-6)
    assert abs(float(rows[2]["squared_bias"])) < float(rows[2]["variance"])
    assert float(rows[5]["squared_bias"]) > 10 * float(rows[5]["variance"])


def test_shares_collect_to_the_whole_study_and_are_reused(scratch):
    run("study", *SMALL, *BRIEF, "-o", "whole")
    words = ["study", *SMALL, *BRIEF, "--reference", "whole/reference.exr", "-o", "parts"]
    run(*words, "--share", "1")
    assert "4 of 8" in run(*words, "--collect").stderr
    assert {seed for _, _, seed in errors("parts")} == {1}
    before = stamps(".")
    run(*words)
    assert errors("parts") == errors("whole")
    assert before.items() < stamps(".").items()
    assert "from 0 to 1" in refusal(*words, "--share", "2", status=2)


def test_a_stopped_study_goes_on_from_its_samples(scratch):
    run("reference", *SMALL, "--spp", "16", "-o", "r.exr")
    words = ["study", *SMALL, "--methods", "path", "--seeds", "1", "--reference", "r.exr"]
    process = start(*words, "--spp", "1,100000000", "-o", "s")
    wait_until(Path("s/snapshots/seed-0/path-1spp.exr").exists)
    process.send_signal(signal.SIGTERM)
    assert "stopped" in process.communicate()[1]
    checkpoint = Path("s/snapshots/seed-0/path.unfinished.exr")
    reached = spp(checkpoint)
    counts = ["--spp", f"1,{reached},{reached + 3}"]
    seconds = float(header(checkpoint, "seconds/render"))
    run(*words, *counts, "-o", "s")
    run(*words, *counts, "-o", "whole")
    assert errors("s") == pytest.approx(errors("whole"), rel=1e-3)
    assert float(table("s/results.csv")[-2]["render_seconds"]) == pytest.approx(seconds)
    assert not checkpoint.exists()


def test_equal_time_counts_reconstruction(scratch):
    options = ["--methods", "path,nlm", "--time", "0.001ms,0.1s", "--seeds", "1"]
    result = run("study", *SMALL, *options, "--reference-spp", "16", "-o", "s")
    rows = table("s/results.csv")
    assert [float(row["budget"]) for row in rows] == [1e-6, 0.1] * 2
    assert rows[0]["spp"] == rows[2]["spp"] == "1"
    assert "of a budget of" in result.stderr
    assert float(rows[3]["seconds"]) > float(rows[3]["render_seconds"])


def test_another_renderer_is_a_method_whose_name_stays_text(scratch):
    name = '=other, "new"'
    for seed in (1, 2):
        run("render", *SMALL, "--spp", "4", "--seed", seed, "-o", f"x,{seed}.pfm")
    externals = [f"--external={name},4,1.5m,x,{seed}.pfm" for seed in (1, 2)]
    run("study", *SMALL, *BRIEF, *externals, "-o", "s")
    expected = json.loads(run("compare", "x,2.pfm", "s/reference.exr", "--json").stdout)
    assert errors("s")["'" + name, 4, 1] == pytest.approx(expected["relmse"])
    assert table("s/summary.csv")[-1]["seconds"] == "90"


def test_a_render_as_the_reference_shares_no_samples_with_the_study(scratch):
    run("render", *SMALL, "--spp", "8", "--reconstruct", "l1", "-o", "r.exr")
    before = stamps(".")
    assert "denoised" in run("study", *SMALL, *BRIEF, "--reference", "r.exr", "-o", "s").stderr
    assert {seed for _, _, seed in errors("s")} == {1, 2}
    assert before.items() < stamps(".").items()


def test_a_blurred_reference_does_not_pass_for_one(scratch):
    run("reference", *SMALL, "--spp", "16", "-o", "r.exr")
    run("blur", "r.exr", "--blur", "box:1", "-o", "b.exr")
    notes = run("study", *SMALL, *BRIEF, "--reference", "b.exr", "-o", "s").stderr
    assert "blurred" in notes and "no standard error" in notes


def test_stale_images_and_other_files_are_safe(scratch):
    run("study", *SMALL, *BRIEF, "-o", "s")
    changed = ["study", *SMALL, *BRIEF, "--set", "camera.fov=20"]
    assert "another scene" in refusal(*changed, "-o", "s")
    assert "another scene" in refusal(*changed, "--reference", "s/reference.exr", "-o", "t")
    run(*changed, "-o", "t")
    run(*changed, "--restart", "-o", "s")
    assert errors("s") == errors("t")

    Path("index.html").write_text("mine")
    assert "index.html" in refusal("study", *SMALL, *BRIEF, "-o", ".")
    assert Path("index.html").read_text() == "mine"


def test_without_gnuplot_the_rest_is_written(scratch):
    Path("delray").symlink_to(shutil.which("delray"))
    result = run("study", *SMALL, *BRIEF, "-o", "s", env={"PATH": str(scratch)})
    assert "cannot run gnuplot" in result.stderr
    assert len(errors("s")) == 8 and Path("s/index.html").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--methods", "path,l3"], "l3"),
        (["--methods", "path+l2"], "needs gradients"),
        (["--methods", ","], "no method"),
        (["--spp", "4,0"], "one sample"),
        (["--spp", "4", "--time", "1s"], "not both"),
        (["--seeds", "0"], "--seeds"),
        (["--plot", "flop"], "flop"),
        (["--crop", "20,0,8,8"], "crop"),
        (["--external", "x.exr"], "NAME,SPP,TIME,FILE"),
        (["--external", "path,4,1s,x.exr"], "name of its own"),
    ],
)
def test_wrong_usage_is_found_before_any_work(scratch, words, cause):
    assert cause in refusal("study", *SMALL, *words, "-o", "s", status=2)
    assert not Path("s").exists()
