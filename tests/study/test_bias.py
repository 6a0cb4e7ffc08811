"""How often four seeds find a bias."""

import shutil

import delray
from program import BOX, table


def test_bias_is_found_where_it_is_and_nowhere_else(scratch, monkeypatch):
    monkeypatch.setenv("PATH", "")  # the figures would take most of the time
    found = {"l2": 0, "gaussian:1": 0}
    for study in range(100):
        options = {"resolution": (24, 24), "methods": list(found), "spp": [4, 8], "seed": 4 * study}
        delray.study(BOX, reference="reference.exr", output="s", **options)
        rows = table("s/summary.csv")
        for row in rows:
            margin = 3 * float(row["squared_bias_standard_error"])
            row["found"] = float(row["squared_bias"]) > margin
            assert row["bias_found"] == ("yes" if row["found"] else "no")
        found["l2"] += any(row["found"] for row in rows if row["method"] == "l2")
        # The blur is the planted fault.
        found["gaussian:1"] += all(row["found"] for row in rows if row["method"] != "l2")
        shutil.rmtree("s")
    assert found["l2"] <= 3 and found["gaussian:1"] >= 95
