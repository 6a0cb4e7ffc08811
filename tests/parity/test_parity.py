"""Each feature of the scene format, against the block means that Tungsten gave for it."""

import dataclasses
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "tools/bench"))

from parity import render_ours
from parity_assets import write_assets
from parity_blocks import block_means, difference, read_record
from parity_cases import CASES

RECORD = read_record()
RECORDED = [case for case in CASES if not case.differs_by_design]
each_case = pytest.mark.parametrize("case", RECORDED, ids=lambda case: case.name)


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parity")
    write_assets(folder)
    return folder


def from_tungsten(case, assets, *options):
    picture = render_ours(Path("delray"), case, assets, "--threads", "1", *options)
    return difference(block_means(picture), RECORD[case.name])


def test_the_record_has_each_case_once():
    assert list(RECORD) == [case.name for case in RECORDED]


@each_case
def test_the_picture_is_tungstens(case, assets):
    assert from_tungsten(case, assets).in_tolerances < 1


@each_case
def test_a_planted_fault_is_noticed(case, assets):
    # With a quarter of the samples the noise doubles, so the fault must show twice as plainly.
    quick = dataclasses.replace(case, samples=case.samples // 4)
    assert from_tungsten(quick, assets, "--set", case.fault).in_tolerances > 2
