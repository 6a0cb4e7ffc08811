"""The manual's job array, with stand-ins for Slurm."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from program import BOX, ROOT, header, run, spp, wait_until

MANUAL = (ROOT / "docs/clusters.md").read_text()
SCRIPT = re.search(r"cat > share.sh <<'END'\n(.*?)^END$", MANUAL, re.DOTALL | re.MULTILINE)[1]
WARNING = signal.Signals["SIG" + re.search(r"--signal=B:(\w+)@", SCRIPT)[1]]


@pytest.fixture
def start_job(scratch):
    Path("kitchen").mkdir()
    shutil.copy(BOX, "kitchen/scene.json")
    Path("share.sh").write_text(SCRIPT)
    stand_ins = {
        "scontrol": 'echo "$@" >> requests',
        "delray": f'exec {shutil.which("delray")} "$@" --resolution 16x16 --checkpoint 1ms',
    }
    for name, line in stand_ins.items():
        Path(name).write_text(f"#!/bin/sh\n{line}\n")
        Path(name).chmod(0o755)

    def start(task):
        slurm = {"SLURM_ARRAY_JOB_ID": "70", "SLURM_ARRAY_TASK_ID": str(task)}
        path = {"PATH": f"{scratch}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.Popen(["bash", "share.sh"], env=os.environ | slurm | path)

    return start


def test_a_share_is_requeued_at_its_time_limit(start_job):
    job = start_job(1)
    wait_until(Path("share-1.exr").exists)
    job.send_signal(WARNING)
    assert job.wait() != 0
    assert Path("requests").read_text() == "requeue 70_1\n"
    assert header("share-1.exr", "settings/unfinished") and spp("share-1.exr") < 4096

    assert start_job(1).wait() == start_job(0).wait() == 0
    assert Path("requests").read_text() == "requeue 70_1\n"
    assert "missing" not in run("merge", "share-0.exr", "share-1.exr", "-o", "whole.exr").stderr
    assert spp("whole.exr") == 8192


def test_a_cancelled_or_failed_share_is_not_requeued(start_job):
    job = start_job(0)
    wait_until(Path("share-0.exr").exists)
    job.terminate()
    assert job.wait() != 0
    assert not list(Path().glob(".*"))
    Path("kitchen/scene.json").write_text("{")
    assert start_job(1).wait() != 0
    assert not Path("requests").exists()
