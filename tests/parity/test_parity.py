"""Each feature of the scene format, against the block means that Tungsten gave for it."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "tools/bench"))

from parity import notices_fault, render_ours
from parity_assets import write_assets
from parity_blocks import block_means, difference, read_record
from parity_cases import CASES

RECORD = read_record()
RECORDED = [case for case in CASES if not case.differs_by_design]


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parity")
    write_assets(folder)
    return folder


def test_the_record_has_each_case_once():
    assert list(RECORD) == [case.name for case in RECORDED]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case.name)
def test_the_picture_is_tungstens(case, assets):
    picture = render_ours(Path("delray"), case, assets)
    assert difference(block_means(picture), RECORD[case.name]).in_tolerances < 1


# parity.py does this for every case whenever it writes the record.
@pytest.mark.parametrize("name", ["rough_conductor", "light quad power", "lens disk"])
def test_a_planted_fault_is_noticed(name, assets):
    [case] = [case for case in CASES if case.name == name]
    assert notices_fault(Path("delray"), case, assets, RECORD[name])
