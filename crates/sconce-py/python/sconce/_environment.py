"""The PettingZoo face of the native environment."""

import json
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from sconce import _native
from sconce._native import InputError

Observations = dict[str, dict[str, NDArray[Any]]]
Infos = dict[str, dict[str, str]]


def _whole(value: Any, what: str, bits: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = -1
    if not 0 <= number < 2**bits:
        raise InputError(f"{value!r} cannot be {what}: give a whole number, not below 0")
    return number


def _texts(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


class Environment(ParallelEnv, EzPickle):
    """See `sconce.parallel_env`. A pickle keeps the arguments, and not the episode."""

    def __init__(
        self,
        fields: str,
        agents: Sequence[str],
        reward: str,
        periods: int,
        observe: Sequence[str] | None,
    ) -> None:
        EzPickle.__init__(self, fields, agents, reward, periods, observe)
        features = None if observe is None else _texts(observe)
        periods = _whole(periods, "a number of periods", 32)
        self._inner = _native.Environment(fields, _texts(agents), reward, periods, features)
        self._seed, self._trial = self._inner.seed, 0
        self.metadata = {"name": "sconce_v0", "render_modes": [], "is_parallelizable": True}
        self.render_mode = None
        self.possible_agents = self._inner.agents
        self.agents: list[str] = []
        #: What each action is, as a script writes it after the player's name.
        self.actions = self._inner.actions
        #: The expression behind each number of an observation.
        self.features = self._inner.features
        self._numbers = {agent: number for number, agent in enumerate(self.possible_agents)}
        self.action_spaces = {it: spaces.Discrete(len(self.actions)) for it in self.possible_agents}
        self.observation_spaces = {it: self._observation_space() for it in self.possible_agents}

    def _observation_space(self) -> spaces.Dict:
        numbers = spaces.Box(-numpy.inf, numpy.inf, (len(self.features),), numpy.float32)
        mask = spaces.Box(0, 1, (len(self.actions),), numpy.int8)
        return spaces.Dict({"observation": numbers, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[Observations, Infos]:
        """Begin trial 1 of a seed, or without one the next trial of the last."""
        if seed is not None:
            self._seed, self._trial = _whole(seed, "a seed", 64), 0
        self._trial += 1
        self._inner.reset(self._seed, self._trial)
        self.agents = list(self.possible_agents)
        return self._observe(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play a period. An agent takes one action, a list of them, or none if left out."""
        if not self.agents:
            if actions:
                raise InputError("no episode is under way: begin one with `reset`")
            return {}, {}, {}, {}, {}
        lists: list[list[int]] = [[] for _ in self.possible_agents]
        for agent, chosen in actions.items():
            if agent not in self._numbers:
                raise InputError(f"{agent!r} is not an agent: name one of {self.possible_agents}")
            several = chosen if isinstance(chosen, list | tuple) else [chosen]
            lists[self._numbers[agent]] = [_whole(it, "an action", 32) for it in several]
        outcomes = self._inner.step(lists)
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        for agent in self.agents:
            outcome = outcomes[self._numbers[agent]]
            rewards[agent], terminations[agent], truncations[agent], refusal = outcome
            infos[agent] = {"refused": refusal} if refusal else {}
        observations = self._observe()
        self.agents = [it for it in self.agents if not (terminations[it] or truncations[it])]
        return observations, rewards, terminations, truncations, infos

    def game_state(self) -> dict[str, Any]:
        """The whole game, as `sconce run --json` prints it."""
        state: dict[str, Any] = json.loads(self._inner.state())
        return state

    def _observe(self) -> Observations:
        observations: Observations = {}
        for agent in self.agents:
            values, mask = self._inner.observe(self._numbers[agent])
            observations[agent] = {
                "observation": numpy.frombuffer(values, numpy.float32),
                "action_mask": numpy.frombuffer(mask, numpy.int8),
            }
        return observations
