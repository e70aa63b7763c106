import type { JSX } from "preact";
import type { Game, Scene, Stats } from "../engine/types";

/** What is worth the room in a game's map. */
export interface Shown {
  /** The stats that are ever other than 0, false or none. */
  stats: Set<string>;
  /** A game with stats of its own may have no use for Health. */
  health: boolean;
}

function isSet(value: Stats[string]): boolean {
  return value && typeof value === "object" ? Object.values(value).some(Boolean) : Boolean(value);
}

export function shownOf({ scenes }: Game): Shown {
  const all = ({ stats, rooms, players }: Scene): Stats[] => [
    stats,
    ...rooms,
    ...players.map((it) => it.stats),
  ];
  const entries = scenes.flatMap(all).flatMap((it) => Object.entries(it));
  const stats = new Set(entries.filter(([, value]) => isSet(value)).map(([name]) => name));
  const healths = new Set(scenes.flatMap(({ players }) => players.map((it) => it.health)));
  return { stats, health: stats.size === 0 || healths.size > 1 };
}

function worded(value: Stats[string]): string {
  if (value && typeof value === "object") {
    const set = Object.entries(value).filter(([, each]) => each);
    return set.map(([index, each]) => `${index}: ${worded(each)}`).join(", ") || "none";
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? String(Number(value.toFixed(4))) : (value ?? "none");
}

export function StatList({
  stats = {},
  shown,
}: {
  stats?: Stats;
  shown: Shown;
}): JSX.Element | null {
  const entries = Object.entries(stats).filter(([name]) => shown.stats.has(name));
  if (entries.length === 0) return null;
  return (
    <dl class="stats">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{worded(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
