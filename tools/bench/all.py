"""Runs each benchmark in turn, and prints the Markdown tables that the manual shows.

Needs the packages of requirements.txt here. peers.py says how each peer is found; one that is
absent is reported as skipped.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds NAME/scene.json for each standard scene")
    folder = parser.parse_args().folder
    subprocess.run(["cmake", "--build", BUILD], check=True, stdout=sys.stderr)
    paths = [str(BUILD / "python"), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    failed = False
    for script, *arguments in (
        ("tracing.py", folder),
        ("reconstruction.py", folder),
        ("quality.py", folder),
        ("quality.py", folder, "--reduced", "--scenes", "living-room", "kitchen"),
        ("references.py", folder),
        ("stated.py", folder),
        ("blurs.py",),
        ("python_cost.py",),
        ("views.py", folder),
        ("survey.py",),
    ):
        print("\n##", script, *arguments, flush=True)
        result = subprocess.run([sys.executable, HERE / script, *arguments], env=environment)
        failed |= result.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
