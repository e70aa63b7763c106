"""What users wait for: whole commands at their defaults, on every core."""

from . import runs
from .runs import Run

EXAMPLES = runs.BENCHES.parent / "scenarios" / "examples"


def command(*words: object) -> Run:
    return Run(runs.words(runs.BUILT / "sconce", *words, "--json", "--quiet"))


SEASON, AMENDED = EXAMPLES / "season.toml", runs.scenario("amended")
JOBS = {
    "`duel`": command("duel"),
    "`run` of the season": command("run", SEASON),
    "`run` of a million players for 40 periods": command(
        "run", runs.scenario("crowd"), "--summary"
    ),
    "`sim` of the season, 10,000 trials": command("sim", SEASON),
    "`sim` of the amended season, 10,000 trials": command("sim", AMENDED),
    "`compare` of those two": command("compare", SEASON, AMENDED),
    "`solve` of a battle in Risk": command("solve", runs.scenario("risk")),
    "`exploit` of the season": command("exploit", SEASON, "--player", "Brawlers"),
    "`audit` of the season": command("audit", SEASON),
    "`audit` of Leduc poker": command("audit", runs.scenario("poker")),
}
