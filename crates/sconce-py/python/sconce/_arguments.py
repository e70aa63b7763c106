"""Turns Python values into a command line, which Rust then reads and checks."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real

from sconce._native import InputError

Path = str | os.PathLike[str]
#: `{"strength": 7, "Savage": 2}`, or the flag's own text.
Keys = Mapping[str, object] | str
#: Each key's values, or the flag's own text, like `"0..2:0.5"`.
Sweep = Mapping[str, Iterable[object] | str]


def command_line(command: str, file: Path | None, **flags: object) -> list[str]:
    """A flag that is None or False is left out, and a list repeats its flag."""
    words = ["sconce", command]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = value if isinstance(value, list) else [value]
            words += [f"{flag}={_word(each)}" for each in values]
    if file is not None:
        path = os.fspath(file)
        words.insert(2, os.path.join(os.curdir, path) if path.startswith("-") else path)
    return words


def _word(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def settings(values: Mapping[str, object] | None) -> list[str]:
    return [f"{key}={_toml(value)}" for key, value in _items(values)]


def fighter(keys: Keys | None) -> list[str]:
    return [keys] if isinstance(keys, str) else settings(keys)


def sweep(axes: Sweep | None) -> list[str]:
    def listed(values: object) -> str:
        if isinstance(values, str):
            return values
        if isinstance(values, Iterable) and not isinstance(values, Mapping):
            return ",".join(map(_toml, values))
        return _toml(values)

    return [f"{key}={listed(values)}" for key, values in _items(axes)]


def _items(values: Mapping[str, object] | None) -> Iterable[tuple[str, object]]:
    if values is None:
        return ()
    if not isinstance(values, Mapping):
        raise InputError(
            f"{values!r} is not a dict: give keys with values, like {{'rules.dice': 2}}"
        )
    return values.items()


def _toml(value: object) -> str:
    # NumPy's scalars and arrays know their plain Python form.
    value = value.tolist() if hasattr(value, "tolist") else value
    match value:
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case Integral():
            return str(value)
        case Real():
            # Fifteen digits drop the noise in a sum like 0.1 + 0.2.
            return repr(float(f"{float(value):.15g}"))
        case Mapping():
            pairs = (f"{_toml(str(key))} = {_toml(each)}" for key, each in value.items())
            return "{" + ", ".join(pairs) + "}"
        case Iterable():
            return "[" + ", ".join(map(_toml, value)) + "]"
    raise InputError(f"a scenario cannot hold {value!r}: give a number, text, a list or a dict")
