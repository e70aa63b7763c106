"""An agent learns to fight better than the shipped `brawler` policy does.

It takes the place of one Brawler in the season, and is paid 1 for a kill and -1 for a death. It
learns a table of action values by Q-learning. Then it and the policy are scored on a fresh seed.
"""

import random
import statistics
from collections import defaultdict
from pathlib import Path

import sconce

SEASON = Path(__file__).parent.parent / "scenarios" / "examples" / "season.toml"
AGENT = "Brawlers[1]"
LESSONS, TESTS = 3_000, 1_000
FRESH_SEED = 2
SEEN = [
    "floor(health / 6)",
    "in_combat",
    "if(in_combat, health > opponent.health, false)",
    "level > owns(Savage)",
]

env = sconce.parallel_env(SEASON, [AGENT], reward="kills - deaths", periods=40, observe=SEEN)
values: defaultdict[tuple[bytes, int], float] = defaultdict(float)
lot = random.Random(1)


def episode(exploring: float, rate: float) -> float:
    """Plays a season, learns from it at this `rate`, and returns its score."""
    seen, score = env.reset()[0][AGENT], 0.0
    while env.agents:
        state, legal = seen["observation"].tobytes(), seen["action_mask"].nonzero()[0].tolist()
        best = max(legal, key=lambda action: values[state, action])
        action = lot.choice(legal) if lot.random() < exploring else best
        observations, rewards, *_ = env.step({AGENT: action})
        seen, score = observations[AGENT], score + rewards[AGENT]
        after, then = seen["observation"].tobytes(), seen["action_mask"].nonzero()[0].tolist()
        hoped = rewards[AGENT] + 0.9 * max(values[after, action] for action in then)
        values[state, action] += rate * (hoped - values[state, action])
    return score


env.reset(seed=1)
for lesson in range(LESSONS):
    episode(exploring=max(0.1, 1 - 2 * lesson / LESSONS), rate=0.02)

env.reset(seed=FRESH_SEED)
scores = [episode(exploring=0, rate=0) for _ in range(TESTS)]
mean, margin = statistics.mean(scores), 1.96 * statistics.stdev(scores) / TESTS**0.5

measure = {"measures.score": f"{AGENT}.kills - {AGENT}.deaths"}
study = sconce.sim(SEASON, seed=FRESH_SEED, set=measure, quiet=True).to_dict()
policy = study["cells"][0]["measures"]["score"]

print("Kills less deaths in a season, with 95% intervals:")
print(f"  the policy  {policy['estimate']:.2f} ({policy['low']:.2f} to {policy['high']:.2f})")
print(f"  the agent   {mean:.2f} ({mean - margin:.2f} to {mean + margin:.2f})")
print("The agent", "beats" if mean - margin > policy["high"] else "does not beat", "the policy.")
