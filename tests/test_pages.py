"""Opens each kind of page in a real browser. With SCREENSHOTS set to a folder, keeps pictures."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import EXAMPLES, command
from playwright.sync_api import sync_playwright

HOSTILE = "<img src=x onerror=alert(1)></svg></title>&amp;"

# A command, the charts that its page has, and a figure on it.
PAGES = {
    "run": ("run rescue.toml", 1, "3+4+5"),
    "duel": ("duel --trials 1000 --seed 1 --weights", 5, "58.146%"),
    "duel-line": ("duel --vary attacker.health=1..30", 1, "58.15%"),
    "duel-grid": ("duel --vary attacker.strength=4..8 --vary defender.savage=0..6", 1, "87.29%"),
    "sim": ("sim starter.toml --seed 1 --over-time", 6, "of 10,000"),
    "sim-line": (
        "sim starter.toml --seed 1 --vary rules.opening_bonus=0..6 --trials 2k",
        4,
        "2,000",
    ),
    "builds": ("builds --level 4", 2, "100% Savage x4"),
    "season": (
        "builds season.toml --level 1 --player Cowards --measure coward_deaths "
        "--trials 50 --seed 1",
        1,
        "cannot be told apart",
    ),
    "tune": ("tune --vary rules.opening_bonus=0..4 --target attacker_wins=..55%", 1, "54.1%"),
    "bench": ("bench --players 1000", 1, "1,000 players"),
}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


def opened(browser, tmp_path, arguments):
    file = tmp_path / "page.html"
    ran = command(*arguments, "--html", file, cwd=EXAMPLES)
    assert ran.returncode == 0, ran.stderr
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", errors.append)
    page.on("pageerror", errors.append)
    page.goto(file.as_uri())
    assert (requests, errors) == ([file.as_uri()], [])
    return page


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_its_charts_and_fits_a_phone(browser, tmp_path, name):
    line, charts, figure = PAGES[name]
    page = opened(browser, tmp_path, shlex.split(line))
    assert page.locator("figure:has(svg)").count() == charts
    assert figure in page.inner_text("main")
    assert "NaN" not in page.content()
    assert page.inner_text("footer pre").startswith(f"sconce {line.split()[0]}")
    assert str(tmp_path) not in page.content()
    for width in (900, 375):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=True)
    page.close()


def test_names_stay_text(browser, tmp_path):
    scenario = tmp_path / "hostile.toml"
    scenario.write_text(f"title = '{HOSTILE}'\n[players.A]\n[measures]\n'{HOSTILE}' = 'A.alive'")
    page = opened(browser, tmp_path, ["sim", scenario, "--vary", f"title='{HOSTILE}',b"])
    assert page.locator("img").count() == 0
    assert page.title() == page.inner_text("h1") == HOSTILE
    page.close()
