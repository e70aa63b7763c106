"""The crowd in Mesa: `crowd_mesa.py PLAYERS PERIODS` prints the nanoseconds of a player-period."""

import json
import sys
import time

import mesa

TO_A_ROOM = 16
START, MAXIMUM = 15, 30
OPENING_BONUS = 2


class Player(mesa.Agent):
    def __init__(self, model: "Crowd", room: list["Player"]) -> None:
        super().__init__(model)
        self.room = room
        self.health = START
        self.opponent: Player | None = None
        self.target: Player | None = None
        room.append(self)

    def roll(self) -> int:
        sides = 6 - (self.health * 5 < MAXIMUM) + (self.health == MAXIMUM)
        return sum(self.random.randint(1, sides) for _ in range(3))

    def exchange(self, other: "Player", bonus: int) -> None:
        lead = self.roll() + bonus - other.roll()
        loser = other if lead > 0 else self
        loser.health -= abs(lead)
        self.model.exchanges += 1
        self.model.deaths += loser.health <= 0

    def pick(self) -> None:
        self.target = None
        if self.health > 0 and self.opponent is None:
            others = [other for other in self.room if other is not self and other.health > 0]
            if others:
                self.target = self.random.choice(others)

    def attack(self) -> None:
        target = self.target
        if target is None or self.opponent is not None or min(self.health, target.health) <= 0:
            return
        target.unlink()
        self.opponent, target.opponent = target, self
        self.exchange(target, OPENING_BONUS)

    def unlink(self) -> None:
        if self.opponent is not None:
            self.opponent.opponent = None
            self.opponent = None

    def respawn(self) -> None:
        if self.health <= 0:
            self.unlink()
            self.health = START

    def fight_on(self) -> None:
        if self.opponent is not None and self.unique_id < self.opponent.unique_id:
            self.exchange(self.opponent, 0)


class Crowd(mesa.Model):
    def __init__(self, players: int) -> None:
        super().__init__(rng=1)
        self.exchanges = self.deaths = 0
        for first in range(0, players, TO_A_ROOM):
            room: list[Player] = []
            for _ in range(min(TO_A_ROOM, players - first)):
                Player(self, room)

    def step(self) -> None:
        self.agents.do("pick")
        self.agents.shuffle_do("attack")
        self.agents.do("respawn")
        self.agents.do("fight_on")


def main(players: int, periods: int) -> None:
    crowd = Crowd(players)
    start = time.perf_counter_ns()
    for _ in range(periods):
        crowd.step()
    ns = (time.perf_counter_ns() - start) / (players * periods)
    print(json.dumps({"ns": ns, "exchanges": crowd.exchanges, "deaths": crowd.deaths}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
