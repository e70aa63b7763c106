// The names that each event brings to its steps. A test holds them to the engine.
const DAMAGE = ["amount", "exchange", "source", "attacking"];
const CAUSE = ["cause", "doer"];
const USE = ["thing", "target", "amount"];

/** `FIELD` stands for any field. */
export const EVENT_NAMES: Record<string, string[]> = {
  "on.attack": ["target"],
  "on.wake": ["target"],
  "on.move": ["destination"],
  "on.use": USE,
  "on.perform": USE,
  "on.create": ["thing"],
  "on.buy": ["thing"],
  "on.spend": ["amount"],
  "on.attacked": ["attacker"],
  "on.deal_damage": ["victim", "lost", ...DAMAGE],
  "on.take_damage": ["dealer", "lost", ...DAMAGE],
  "on.die": ["killer"],
  "on.kill": ["victim"],
  "on.enter": ["origin", ...CAUSE],
  "on.gain": ["thing", ...CAUSE],
  "on.lose": ["thing", ...CAUSE],
  "on.change.FIELD": ["before", ...CAUSE],
  "would.roll": ["amount", "attacking", "opening"],
  "would.deal_damage": ["victim", ...DAMAGE],
  "would.take_damage": ["dealer", ...DAMAGE],
  "would.gain_health": ["amount", ...CAUSE],
  "would.lose_health": ["amount", ...CAUSE],
  "would.gain.FIELD": ["amount", ...CAUSE],
  "would.lose.FIELD": ["amount", ...CAUSE],
  "would.die": ["killer"],
};

/** The names that can be read under the keys of `path`, such as `laws`, `Toll`, `on`, `move`. */
export function eventNamesAt(path: string[]): string[] {
  // An action's names can be read in the condition that forbids it too.
  const [when = "", event = "", field] = path
    .slice(2)
    .join(".")
    .replace(/^forbid/, "on")
    .split(".");
  return EVENT_NAMES[`${when}.${event}${field ? ".FIELD" : ""}`] ?? [];
}
