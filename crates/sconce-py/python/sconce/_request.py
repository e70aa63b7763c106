"""Turns Python values into the JSON of a request, which Rust then reads and checks."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import SupportsFloat

from sconce._native import InputError
from sconce._scenario import Scenario

Path = str | os.PathLike[str]
#: A scenario, by its path or its text.
File = Path | Scenario
#: `{"strength": 7, "Savage": 2}`, or the flag's own text.
Keys = Mapping[str, object] | str
#: Each key's values, or the flag's own text, like `"0..2:0.5"`.
Sweep = Mapping[str, Iterable[object] | str]
#: Each measure's lowest and highest value, with None for an open end, or text like `"45%..55%"`.
Targets = Mapping[str, tuple[SupportsFloat | None, SupportsFloat | None] | str]

#: The fields that hold a scenario's keys, and whether each may be the flag's own text instead.
_KEYED = {"set": False, "vary": False, "attacker": True, "defender": True, "start": True}


def request(fields: Mapping[str, object]) -> str:
    """A field that is None or False is left out."""
    given = {
        name: _field(name, value)
        for name, value in fields.items()
        if value is not None and value is not False
    }
    try:
        return json.dumps(given, allow_nan=False)
    except ValueError:
        raise InputError("a number is infinite or NaN: give a finite one") from None


def _field(name: str, value: object) -> object:
    if name not in _KEYED or (_KEYED[name] and isinstance(value, str)):
        return _plain(value, in_scenario=False)
    if not isinstance(value, Mapping):
        raise InputError(
            f"{value!r} is not a dict: give keys with values, like {{'rules.dice': 2}}"
        )
    return _plain(value, in_scenario=True)


def _plain(value: object, in_scenario: bool) -> object:
    # NumPy's scalars and arrays know their plain Python form. Only as text does a float32 of 0.1
    # stay 0.1.
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        if isinstance(value, Real) and not isinstance(value, Integral):
            value = float(str(value))
        elif getattr(value.dtype, "kind", None) != "f" or not getattr(value, "ndim", 0):
            value = value.tolist()
        elif hasattr(value, "to_numpy"):
            value = value.to_numpy()
    match value:
        case bool() | str():
            return value
        case None if not in_scenario:
            return None
        case Scenario() if not in_scenario:
            return {"text": value.text}
        case os.PathLike():
            return os.fspath(value)
        case Integral():
            return int(value)
        case Real():
            # Fifteen digits drop the noise in a sum like 0.1 + 0.2.
            return float(f"{float(value):.15g}") if in_scenario else float(value)
        case Mapping():
            return {str(key): _plain(each, in_scenario) for key, each in value.items()}
        case Iterable():
            return [_plain(each, in_scenario) for each in value]
    if not in_scenario:
        return str(value)
    raise InputError(f"a scenario cannot hold {value!r}: give a number, text, a list or a dict")
