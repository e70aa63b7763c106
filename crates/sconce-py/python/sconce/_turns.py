"""The PettingZoo face of the native environment for turns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv

from sconce import _native
from sconce._environment import _texts, _whole
from sconce._native import InputError


class TurnEnvironment(AECEnv, EzPickle):
    """See `sconce.env`. A pickle keeps the arguments, and not the episode."""

    def __init__(self, fields: str, agents: Sequence[str]) -> None:
        EzPickle.__init__(self, fields, agents)
        self._inner = _native.TurnEnvironment(fields, _texts(agents))
        self._seed, self._trial = self._inner.seed, 0
        self._legal: list[int] = []
        self.metadata = {"name": "sconce_turns_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self.possible_agents = self._inner.agents
        self.agents: list[str] = []
        #: What each number of an observation is.
        self.features = self._inner.features
        count = self._inner.most_actions
        self.action_spaces = {it: spaces.Discrete(count) for it in self.possible_agents}
        self.observation_spaces = {it: self._observation_space() for it in self.possible_agents}

    @property
    def actions(self) -> list[str]:
        """Each action that is known so far, as a script writes it after the player's name."""
        return self._inner.actions()

    def _observation_space(self) -> spaces.Dict:
        numbers = spaces.Box(-numpy.inf, numpy.inf, (len(self.features),), numpy.float32)
        mask = spaces.Box(0, 1, (self._inner.most_actions,), numpy.int8)
        return spaces.Dict({"observation": numbers, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """Begin trial 1 of a seed, or without one the next trial of the last."""
        if seed is not None:
            self._seed, self._trial = _whole(seed, "a seed", 64), 0
        self._trial += 1
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, Any]] = {it: {} for it in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._stand(*self._inner.reset(self._seed, self._trial))

    def step(self, action: Any) -> None:
        """Take an action for `agent_selection`, or None once their game is over."""
        if not self.agents:
            raise InputError("no episode is under way: begin one with `reset`")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._stand(*self._inner.step(_whole(action, "an action", 32)))

    def _stand(self, agent: int | None, legal: list[int], goals: list[float], is_cut: bool) -> None:
        # A goal may rest on a secret, so it is told only at the end.
        is_over = agent is None
        self._legal, self.agent_selection = legal, self.agents[agent or 0]
        rewards = numpy.nan_to_num(goals).tolist() if is_over else [0.0] * len(goals)
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, is_over and not is_cut)
        self.truncations = dict.fromkeys(self.agents, is_cut)
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        mask = numpy.zeros(self._inner.most_actions, numpy.int8)
        if self._legal and agent == self.agent_selection:
            mask[self._legal] = 1
        values = self._inner.observe(self.possible_agents.index(agent))
        return {"observation": numpy.array(values, numpy.float32), "action_mask": mask}
