"""The site's speed: a study in Chromium, against the same study in the native program."""

import subprocess

from . import runs
from .runs import Run
from .targets import AMENDED, SEASONS, Target, slower

WEB = runs.BENCHES.parent / "web"


def of_the_site() -> list[Target]:
    """Builds the site first."""
    subprocess.run([WEB / "build"], stdout=subprocess.DEVNULL, check=True)
    site = Run(runs.words("node", WEB / "tools" / "stopwatch.js", SEASONS), "amended", SEASONS)
    return [slower("The amended season in a browser, against native", site, AMENDED, 4, 2)]
