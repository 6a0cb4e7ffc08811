"""Two one-thread Dask workers beside one two-thread process, on the same reference.

PYTHONPATH=build/python python tools/bench/cluster.py SCENE.json
"""

import argparse
import time

import delray
import numpy as np
from distributed import Client, LocalCluster


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--resolution", default="640x360")
    parser.add_argument("--spp", type=int, default=256)
    arguments = parser.parse_args()

    def timed(client: Client | None) -> tuple[delray.Frame, float]:
        start = time.perf_counter()
        frame = delray.reference(
            arguments.scene,
            resolution=arguments.resolution,
            spp=arguments.spp,
            threads=2,
            client=client,
            quiet=True,
        )
        return frame, time.perf_counter() - start

    alone, alone_seconds = timed(None)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        shared, shared_seconds = timed(client)
    print(f"one process {alone_seconds:.1f} s, two workers {shared_seconds:.1f} s")
    print(f"ratio {shared_seconds / alone_seconds:.2f}")
    difference = np.abs(shared["primal"] - alone["primal"]) / (alone["primal"] + 1e-9)
    print(f"largest relative difference of the primal {difference.max():.1e}")


if __name__ == "__main__":
    main()
