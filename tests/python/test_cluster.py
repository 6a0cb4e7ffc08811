"""Rendering on a Dask cluster of separate processes."""

import os
import shutil
import signal
from pathlib import Path

import delray
import pytest
from distributed import Client, LocalCluster
from program import BOX, assert_same_layers, header

pytestmark = pytest.mark.usefixtures("scratch")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        Client(cluster, set_as_default=False) as connection,
    ):
        yield connection


def test_a_killed_worker_and_vanished_files_change_nothing(client):
    shutil.copytree(delray.SCENES, "scenes")
    options = {"resolution": (32, 18), "spp": 96}
    expected = delray.reference("scenes/still-life.json", **options)
    victims = [next(iter(client.run(os.getpid).values()))]

    def sabotage(progress):
        shutil.rmtree("scenes", ignore_errors=True)
        if progress.spp >= 16 and victims:
            assert progress.spp < 96
            os.kill(victims.pop(), signal.SIGKILL)

    frame = delray.reference("scenes/still-life.json", client=client, progress=sabotage, **options)
    assert not victims
    assert frame.samples == [(0, 96)]
    assert_same_layers(frame.layers, expected.layers)


def test_a_stopped_job_keeps_its_shares(client):
    options = {"resolution": (24, 20), "spp": 120}

    def interrupt(progress):
        if progress.spp >= 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        delray.render(BOX, client=client, output="a.exr", progress=interrupt, **options)
    assert header("a.exr", "settings/unfinished")
    saved = delray.read_frame("a.exr").spp
    assert 20 <= saved < 120

    seen = []
    frame = delray.render(
        BOX, client=client, output="a.exr", resume=True, progress=seen.append, **options
    )
    assert seen[0].spp == saved
    assert_same_layers(frame.layers, delray.render(BOX, **options).layers)


def test_targets_and_budgets_end_a_job(client):
    options = {"resolution": (24, 20), "client": client}
    assert delray.reference(BOX, target_error=1e-3, **options).relmse <= 1e-3
    assert delray.render(BOX, time=0.2, **options).spp > 0


def test_a_study_has_the_errors_of_a_local_one(client):
    options = {"methods": "path,l2,unbiased,box:1", "spp": [4, 140], "seeds": 1}
    options |= {"resolution": (16, 16), "reference_spp": 16}
    expected = delray.study(BOX, **options)
    rows = delray.study(BOX, client=client, threads=3, output="study", **options)
    assert [row["relmse"] for row in rows] == pytest.approx([r["relmse"] for r in expected], 1e-3)
    assert {header(file, "settings/threads") for file in Path().glob("study/*/seed*/*")} == {"1"}


def test_a_cluster_goes_on_from_a_reference_and_loses_none(client):
    options = {"resolution": (16, 16), "client": client, "output": "r.exr"}
    delray.reference(BOX, spp=32, **options)
    with pytest.raises(delray.Error, match="holds a reference"):
        delray.render(BOX, spp=2, **options)
    assert delray.reference(BOX, spp=16, **options).spp == 32
