// Every question that the page can ask. A job of the API is one entry here.
import * as f from "./fields";
import type { Field, Values } from "./fields";

export interface Question {
  /** Links store it, so it must never be renamed. */
  id: string;
  job: string;
  name: string;
  about: string;
  /** The words on its button. */
  verb: string;
  fields: Field[];
  /** What a newcomer must know, under the group of boxes that needs it. */
  notes?: Record<string, string>;
  /** The field of the request that takes the open scenario, if one does. */
  scenarioIn?: "file" | "files" | "rules";
  /** Whether these values ask for an exact answer, which takes no seed. */
  isExact?: (values: Values) => boolean;
}

const isUnsampled = (values: Values): boolean =>
  !values.trials?.trim() && !values.target_error?.trim();
const isInDuels = (values: Values): boolean => Boolean(values.in_duels);
const SAMPLING = f.minor(
  f.text("trials", "Sample this many fights", "none: it is exact"),
  f.TARGET_ERROR,
  f.SEED,
  f.SET,
);

const DUEL_NUMBERS = [
  ...f.fighter("Attacker", "attacker"),
  ...f.fighter("Defender", "defender"),
  ...f.DUEL_SETTINGS,
];

export const DUEL: Question = {
  id: "duel",
  job: "duel",
  name: "Duel",
  about: "One Attack, fought to the death. Change a fighter or a rule, and the exact odds follow.",
  verb: "Work out the odds",
  fields: [
    ...DUEL_NUMBERS,
    ...f.sweepOver(DUEL_NUMBERS),
    ...f.minor(...f.OTHER_KEYS, f.VARY, f.WEIGHTS),
    ...SAMPLING,
  ],
  notes: {
    Defender:
      "Both roll dice with as many sides as their Strength, and the loser takes the gap as damage. Each copy of the Ability Savage adds half a point to that, and each of Resiliance adds 2 to maximum Health.",
    Rules:
      "The opening bonus is added to the Attacker's first roll. The meters are Health, Calm and Alertness, which start at 15 of 30. Each one that is under a fifth costs Strength, and each full one adds to it.",
  },
  isExact: isUnsampled,
};

export const STORY: Question = {
  id: "run",
  job: "run",
  name: "Story",
  about: "Play the scenario once, and watch the game on a map of the House.",
  verb: "Play it",
  fields: [
    f.SEED,
    f.text("trial", "Trial of a study", "none"),
    ...f.minor({ key: "file", label: "Play another file", kind: "file" }, f.SET),
  ],
  scenarioIn: "file",
};

export const PLAY: Question = {
  id: "play",
  job: "play",
  name: "Play",
  about: "Take a seat against the machine. You see only what your player knows.",
  verb: "Take the seat",
  fields: [
    { ...f.player("as", "Your player"), example: "the first" },
    {
      key: "rivals",
      label: "The others",
      kind: "choice",
      initial: "policies",
      choices: { policies: "Follow their policies", search: "Search for good moves" },
    },
    ...f.minor(
      { key: "playouts", label: "Playouts for a search", kind: "number", initial: "100" },
      f.SEED,
      f.SET,
    ),
  ],
  scenarioIn: "file",
};

export const ODDS: Question = {
  id: "duel-under-rules",
  job: "duel",
  name: "Odds",
  about: "Work out one duel under this scenario's rules and defaults, in its first room.",
  verb: "Work out the odds",
  fields: [...f.FIGHTERS, f.VARY, f.WEIGHTS, ...SAMPLING],
  scenarioIn: "rules",
  isExact: isUnsampled,
};

export const OF_A_SCENARIO: Question[] = [
  STORY,
  PLAY,
  {
    id: "sim",
    job: "sim",
    name: "Study",
    about: "Play it many times and estimate its measures. A sweep tries each value of a key.",
    verb: "Run the study",
    fields: [f.TRIALS, f.SEED, f.VARY, f.OVER_TIME, f.EXPLAIN, ...f.minor(f.TARGET_ERROR, f.SET)],
    scenarioIn: "file",
  },
  {
    id: "compare",
    job: "compare",
    name: "Compare",
    about: "Play the rules now and as proposed on the same luck, and see who gains and who loses.",
    verb: "Compare them",
    fields: [
      { key: "files", label: "Proposals", kind: "files" },
      f.TRIALS,
      f.SEED,
      f.OVER_TIME,
      f.EXPLAIN,
      ...f.minor(
        f.TARGET_ERROR,
        f.SET,
        f.flag("exploit", "Search each file for a loophole"),
        f.flag("audit", "Audit each file"),
        f.player("player", "Who searches"),
        ...f.AIM,
        f.BUDGET,
      ),
    ],
    scenarioIn: "files",
  },
  {
    id: "audit",
    job: "audit",
    name: "Audit",
    about: "Let the machine play the game many times, and learn what is wrong with it.",
    verb: "Audit it",
    fields: [{ ...f.text("budget", "Games"), initial: f.AUDIT_GAMES }, f.SEED, ...f.minor(f.SET)],
    scenarioIn: "file",
  },
  {
    id: "solve",
    job: "solve",
    name: "Solve",
    about: "Follow every roll of a small game, and give each measure exactly.",
    verb: "Solve it",
    fields: [
      f.VARY,
      f.flag("distributions", "Chart each distribution"),
      ...f.minor(
        { ...f.player("best", "Who plays their best"), example: "Ann, or Ann,Bob" },
        f.flag("free", "Among all legal actions"),
        ...f.AIM,
        f.text("tolerance", "Tolerance"),
        f.text("max_states", "Most states"),
        f.SET,
      ),
    ],
    scenarioIn: "file",
  },
  {
    id: "exploit",
    job: "exploit",
    name: "Exploit",
    about:
      "Look for a loophole: the policy that does best for one player while the others keep theirs.",
    verb: "Search",
    fields: [f.player("player", "Player"), ...f.AIM, f.BUDGET, f.SEED, ...f.minor(f.SET)],
    scenarioIn: "file",
  },
  {
    id: "tune",
    job: "tune",
    name: "Tune",
    about: "Find the smallest amendment that meets some targets, or the best one for a measure.",
    verb: "Find the amendment",
    fields: [
      { ...f.VARY, label: "Keys that may change, one a line" },
      f.lines("target", "Targets, one a line", "alice_lives=45%..55%"),
      f.TRIALS,
      f.SEED,
      ...f.minor(...f.AIM, f.SET, f.IN_DUELS, ...f.FIGHTERS),
    ],
    scenarioIn: "file",
    isExact: isInDuels,
  },
  {
    id: "builds",
    job: "builds",
    name: "Builds",
    about: "Rank every mix of Abilities, by a measure of the scenario or in exact duels.",
    verb: "Rank the builds",
    fields: [
      { key: "level", label: "Abilities in a build", kind: "number", initial: "2" },
      f.player("player", "Player"),
      f.measure("measure", "Measure"),
      f.IN_DUELS,
      ...f.minor(
        f.TRIALS,
        f.SEED,
        f.text("start", "Keys for both duellists", "health=max"),
        f.SET,
        f.flag("alone", "Give a build to one member alone"),
        f.flag("lowest", "Rank the lowest first"),
      ),
    ],
    scenarioIn: "file",
    isExact: isInDuels,
  },
  ODDS,
];

export function findQuestion(id: string): Question | undefined {
  return [DUEL, ...OF_A_SCENARIO].find((question) => question.id === id);
}
