"""The manual's commands run as written, and its links lead somewhere."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def steps(page):
    """Its commands, each with its language. Capitals stand for the reader's own files."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language in ("python", "text") and not block.startswith("#"):
            yield language, block
        elif language in ("sh", "bash"):
            for line in block.replace("\\\n", " ").splitlines():
                program = line.partition(" ")[0]
                if program in ("tumortracer", "echo") and not re.search(r" [A-Z_]+\.[a-z]", line):
                    yield program, line


@pytest.mark.parametrize("page", [p for p in PAGES if list(steps(p))], ids=lambda p: p.name)
def test_the_commands_of_a_page_run_in_an_empty_folder(cli, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}  # a block may use those of the blocks before it
    for kind, step in steps(page):
        if kind == "python":
            exec(step, names)
        elif kind == "echo":
            subprocess.run(step, shell=True, check=True)
        elif kind == "tumortracer":
            printed = cli(*shlex.split(step, comments=True)[1:]).output
        else:
            assert step in printed
    assert list(tmp_path.iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files_and_headings(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
