"""Runs every `sh` and `python` example in the manual, each page in a folder of its own."""

import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from program import ROOT

PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.exists()]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def examples(page):
    return [(kind, textwrap.dedent(code)) for _, kind, code in FENCE.findall(page.read_text())]


def script_of(page):
    """One Python program for the page, so that later examples see earlier ones' variables."""
    lines = []
    for kind, code in examples(page):
        if kind == "python":
            lines.append(code)
        elif kind == "sh":
            command = ["bash", "-euo", "pipefail", "-c", code]
            lines.append(f"__import__('subprocess').run({command!r}, check=True)")
    # Dask's workers import the main module, and must not run it.
    return f"if __name__ == '__main__':\n    exec({chr(10).join(lines)!r})\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, scratch):
    assert not {kind for kind, _ in examples(page)} & {"bash", "shell", "py", "python3"}
    shutil.copytree(ROOT / "scenes", "scenes")
    (scratch / "examples.py").write_text(script_of(page))
    result = subprocess.run([sys.executable, "examples.py"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text())
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", text))
    assert [target for target in targets if not (page.parent / target).exists()] == []
