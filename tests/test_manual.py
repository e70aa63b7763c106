"""Runs the manual: its listings must be what their commands print."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

FINDINGS = ROOT / "scenarios" / "studies" / "README.md"
PAGES = [ROOT / "README.md", FINDINGS, *sorted((ROOT / "docs").glob("*.md"))]
# The pages that stand beside the code have links, but no listings to run.
OTHER_PAGES = [
    ROOT / "CHANGELOG.md",
    ROOT / "benches" / "README.md",
    ROOT / "fuzz" / "README.md",
    ROOT / "scenarios" / "library" / "README.md",
    ROOT / "web" / "README.md",
    *sorted((ROOT / "crates").rglob("README.md")),
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FIGURE = re.compile(r"\d+\.\d+")


def shell(line, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        line,
        shell=True,
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ran.returncode == 0, f"{line}\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def check_listing(listing, folder):
    for entry in re.split(r"^\$ ", listing.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, *shown = entry.splitlines()
        output = shell(line, folder)
        printed = (each.split() for each in output.splitlines())
        for expected in filter(str.strip, shown):
            assert expected.split() in printed, f"{line}\ndid not print\n{expected}\nbut\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_listings(page, tmp_path):
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, text in BLOCK.findall(page.read_text()):
        if language == "toml" and (name := re.match(r"# (\S+\.toml)\n", text)):
            (tmp_path / name[1]).write_text(text)
        elif language == "console":
            check_listing(text, tmp_path)
        elif language == "python" and "tcp://" not in text:
            (tmp_path / "example.py").write_text(text)
            shell("python example.py", tmp_path)


def test_each_figure_of_a_finding_is_in_its_listings():
    findings = FINDINGS.read_text().split("\n## ")[1:]
    assert len(findings) >= 11
    for finding in findings:
        listed = [
            float(each) for _, text in BLOCK.findall(finding) for each in FIGURE.findall(text)
        ]
        for figure in FIGURE.findall(BLOCK.sub("", finding)):
            reach = 0.501 * 10 ** -len(figure.split(".")[1])
            assert any(abs(float(figure) - each) < reach for each in listed), figure


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for link in re.findall(r"\]\(([^)]+)\)", BLOCK.sub("", page.read_text())):
        if "://" in link:
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
