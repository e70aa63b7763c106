import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "scenarios" / "examples"


def command(*arguments, cwd=ROOT):
    """Runs the `sconce` command that the package installs."""
    program = Path(sys.executable).with_name("sconce")
    return subprocess.run(
        [program, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=300
    )


def command_json(*arguments):
    ran = command(*arguments, "--json")
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


@pytest.fixture
def starter():
    return EXAMPLES / "starter.toml"
