// The boxes of the forms. Each holds text, which the engine reads and checks.

export interface Field {
  /** The field of the request. Links store it, so it must never be renamed. */
  key: string;
  label: string;
  /** A "flag" holds "yes" or nothing. "lines" and "files" hold an item a line. */
  kind: "text" | "number" | "flag" | "lines" | "choice" | "file" | "files";
  initial?: string;
  example?: string;
  step?: number;
  /** A word that a "number" may hold instead. */
  word?: string;
  /** The greatest value with which an exact duel is sure to be quick. */
  quickUpTo?: number;
  choices?: Record<string, string>;
  /** The names of the scenario that are offered for it. */
  offers?: "players" | "measures";
  /** Whether it is kept under "More options". */
  isMinor?: boolean;
  /** The fieldset of the duel's form that it is in. */
  group?: string;
  /** The list of the request to which it adds `NAME=VALUE`, and that name. */
  setting?: [list: string, name: string];
}

export type Values = Record<string, string>;

export function minor(...fields: Field[]): Field[] {
  return fields.map((field) => ({ ...field, isMinor: true }));
}

export function text(key: string, label: string, example = ""): Field {
  return { key, label, kind: "text", example };
}

export function lines(key: string, label: string, example: string): Field {
  return { key, label, kind: "lines", example };
}

export function flag(key: string, label: string): Field {
  return { key, label, kind: "flag" };
}

export const SEED = text("seed", "Seed", "the file's, or new");
export const SET = lines("set", "Override keys, one a line", "rules.opening_bonus=1");
export const VARY = lines("vary", "Sweep keys, one a line", "rules.opening_bonus=0..4");
export const TRIALS = text("trials", "Trials", "10000");
export const TARGET_ERROR = text("target_error", "Or play until the error is", "0.5%");
export const OVER_TIME = flag("over_time", "Chart every period");
export const EXPLAIN = flag("explain", "Explain the causes");
export const BUDGET = text("budget", "Trials for the search", "up to 1.5M");
/** The command's own default suits compiled rules on every core. */
export const AUDIT_GAMES = "400";
export const WEIGHTS = flag("weights", "Show what one more of each is worth");
export const IN_DUELS = flag("in_duels", "Use exact duels under these rules");
export const FIGHTERS = [
  text("attacker", "Attacker", "strength=7, savage=2"),
  text("defender", "Defender", "health=max"),
];

export function player(key: string, label: string): Field {
  return { ...text(key, label), offers: "players" };
}

export function measure(key: string, label: string): Field {
  return { ...text(key, label, "or an expression"), offers: "measures" };
}

/** Together they become `maximize` or `minimize`. */
export const AIM: Field[] = [
  {
    key: "direction",
    label: "Aim",
    kind: "choice",
    initial: "maximize",
    choices: { maximize: "Maximize", minimize: "Minimize" },
  },
  measure("aim", "Measure"),
];

/** The number `name` of a `list`, in the fieldset `group`. */
function setting(
  group: string,
  list: string,
  name: string,
  label: string,
  more: Partial<Field>,
): Field {
  return {
    key: `${list}.${name}`,
    label,
    kind: "number",
    quickUpTo: 20,
    group,
    setting: [list, name],
    ...more,
  };
}

export function fighter(group: string, list: string): Field[] {
  return [
    setting(group, list, "strength", "Strength", { initial: "6" }),
    setting(group, list, "health", "Health", {
      example: "15",
      word: "max",
      step: 0.5,
      quickUpTo: 100,
    }),
    setting(group, list, "savage", "Savage", { initial: "0" }),
    setting(group, list, "resiliance", "Resiliance", { initial: "0" }),
  ];
}

export const OTHER_KEYS = [
  text("attacker", "The Attacker's other keys", "calm=max"),
  text("defender", "The Defender's other keys", "alertness=1"),
];

export const DUEL_SETTINGS = [
  setting("Rules", "set", "rules.dice", "Dice", { initial: "3", quickUpTo: 10 }),
  setting("Rules", "set", "rules.opening_bonus", "Opening bonus", { initial: "2" }),
  setting("Rules", "set", "rules.low_penalty", "Low-meter penalty", { initial: "1" }),
  setting("Rules", "set", "rules.full_bonus", "Full-meter bonus", { initial: "1" }),
];

/** Together they become a line of `vary`, over one of the `swept` boxes. */
export function sweepOver(swept: Field[]): Field[] {
  const choice = ({ key, group = "", label }: Field): [string, string] => [
    key.replace(/^set\./, ""),
    key.startsWith("set.") ? label : `${group}'s ${label}`,
  ];
  const choices = { "": "nothing", ...Object.fromEntries(swept.map(choice)) };
  const end = { kind: "number", group: "Sweep", quickUpTo: Infinity } as const;
  return [
    { key: "sweep", label: "Try each value of", kind: "choice", group: "Sweep", choices },
    { ...end, key: "sweep_from", label: "From", initial: "1" },
    { ...end, key: "sweep_to", label: "To", initial: "8" },
  ];
}
