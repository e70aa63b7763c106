"""The exact odds of Pig in Storm, with both stopping at 20, and the nanoseconds they take."""

import json
import tempfile
import time
from pathlib import Path

import stormpy

GOAL = 100
STOP_AT = 20


def turn(seat: int) -> str:
    """The commands of one player, in the language of PRISM."""
    own, passes = f"score{seat}", f"(turn'={1 - seat}) & (total'=0)"
    playing = f"turn={seat} & {own}+total<{GOAL}"
    throws = " + ".join(f"1/6:(total'=total+{pips})" for pips in range(2, 7))
    return f"""
        [] {playing} & total<{STOP_AT} -> 1/6:{passes} + {throws};
        [] {playing} & total>={STOP_AT} -> ({own}'={own}+total) & {passes};
        [] turn={seat} & {own}+total>={GOAL} -> true;"""


MODEL = f"""dtmc
module pig
    score0 : [0..{GOAL}]; score1 : [0..{GOAL}]; total : [0..{STOP_AT + 5}]; turn : [0..1];
    {turn(0)}{turn(1)}
endmodule
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pig.pm")
        path.write_text(MODEL)
        start = time.perf_counter_ns()
        program = stormpy.parse_prism_program(str(path))
        wanted = stormpy.parse_properties(f"P=? [F turn=0 & score0+total>={GOAL}]", program)
        model = stormpy.build_model(program, wanted)
        chance = stormpy.model_checking(model, wanted[0]).get_value(model.initial_states[0])
        taken = time.perf_counter_ns() - start
    print(json.dumps({"ns": taken, "chance": chance, "states": model.nr_states}))


if __name__ == "__main__":
    main()
