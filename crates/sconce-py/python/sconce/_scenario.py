"""A scenario that is in no file."""

import json
from dataclasses import dataclass

from sconce._native import InputError, check


@dataclass(frozen=True)
class Scenario:
    """The text of a scenario, which is accepted wherever the path of one is.

    It is checked at once. It stands alone, so it cannot include a file or have a roster.
    """

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"{self.text!r} is not text: give TOML, or use a path as it is")
        check(json.dumps({"file": {"text": self.text}}))
