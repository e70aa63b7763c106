// What is worth the room in a game's map.
import type { Game, Player, Stats } from "../engine/types";

const COLOURS = 6;
/** With more players, what each holds would make the map too long to take in. */
const MOST_IN_FULL = 8;
const COUNTS = ["level", "points", "macks"] as const;

export interface Shown {
  /** The stats that are ever other than 0, false or none. */
  stats: Set<string>;
  /** A game with stats of its own may have no use for Health. */
  health: boolean;
  counts: (typeof COUNTS)[number][];
  holdings: boolean;
  /** The class of a value that is a player's name. */
  colourOf: (value: unknown) => string;
}

/** The members of a group, like `Brawlers[2]`, share a colour. */
export function groupOf(name: string): string {
  return name.replace(/\[\d+\]$/, "");
}

function isSet(value: Stats[string]): boolean {
  return value && typeof value === "object" ? Object.values(value).some(Boolean) : Boolean(value);
}

/** In a game that `goesOn`, any stat may yet be set. */
export function shownOf({ scenes }: Game, goesOn: boolean): Shown {
  const owners = scenes.flatMap(({ table, rooms, players }) => [table, ...rooms, ...players]);
  const stats = new Set<string>();
  for (const [name, value] of owners.flatMap((it) => Object.entries(it.stats)))
    if (goesOn || isSet(value)) stats.add(name);
  const players = scenes.flatMap((it) => it.players);
  const varies = (key: keyof Player): boolean =>
    players.some((it) => it[key] !== players[0]?.[key]);
  const hasOwnRules = stats.size > 0 || owners.some((it) => Object.keys(it.piles).length > 0);
  const names = new Set(players.map((it) => it.name));
  const groups = [...new Set([...names].map(groupOf))];
  return {
    stats,
    health: !hasOwnRules || varies("health"),
    counts: COUNTS.filter(varies),
    holdings: names.size <= MOST_IN_FULL,
    colourOf: (value) =>
      typeof value === "string" && names.has(value)
        ? `coloured colour-${groups.indexOf(groupOf(value)) % COLOURS}`
        : "",
  };
}
