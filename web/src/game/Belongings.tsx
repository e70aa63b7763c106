// The stats and piles of a player, a room or the game.
import type { JSX } from "preact";
import type { Belongings, Holdings, Stats } from "../engine/types";
import type { Shown } from "./shown";

type Stat = Stats[string];

const MOST_KINDS = 20;

export function listed(holdings: Holdings = {}): string[] {
  return Object.entries(holdings).map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
}

export function worded(value: Stat): string {
  if (Array.isArray(value)) return value.map(worded).join(", ") || "none";
  if (value && typeof value === "object") {
    const set = Object.entries(value).filter(([, each]) => each);
    return set.map(([index, each]) => `${index}: ${worded(each)}`).join(", ") || "none";
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? String(Number(value.toFixed(4))) : (value ?? "none");
}

function wordedPile(pile: Holdings | number): string {
  if (typeof pile === "number") return pile === 0 ? "empty" : `${pile} unseen`;
  const kinds = listed(pile);
  const more = kinds.length > MOST_KINDS ? ` and ${kinds.length - MOST_KINDS} more` : "";
  return kinds.slice(0, MOST_KINDS).join(", ") + more || "empty";
}

/** Each as its name and its value in words. */
export function factsOf(of: Belongings | undefined, shown: Shown): [string, string][] {
  const { stats = {}, piles = {} } = of ?? {};
  return [
    ...Object.entries(stats)
      .filter(([name]) => shown.stats.has(name))
      .map(([name, value]): [string, string] => [name, worded(value)]),
    ...Object.entries(piles).map(([name, pile]): [string, string] => [name, wordedPile(pile)]),
  ];
}

export function Facts({ facts }: { facts: [string, string][] }): JSX.Element | null {
  if (facts.length === 0) return null;
  return (
    <dl class="stats">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const MOST_CELLS = 400;
const WIDEST = 10;

/** A stat with a value for each number of a range. */
function cellsOf(value: Stat): [string, Stat][] | undefined {
  const cells = typeof value === "object" && !Array.isArray(value) && Object.entries(value ?? {});
  const isBoard = cells && cells.length > 1 && cells.every(([index]) => /^\d+$/.test(index));
  return isBoard && cells.length <= MOST_CELLS ? cells : undefined;
}

/** What belongs to the game itself. A numbered stat is drawn as a board, square if it can be. */
export function Table({ table, shown }: { table: Belongings; shown: Shown }): JSX.Element {
  const boards = Object.entries(table.stats).flatMap(([name, value]) => {
    const cells = shown.stats.has(name) && cellsOf(value);
    return cells ? [{ name, cells }] : [];
  });
  const isDrawn = (name: string): boolean => boards.some((it) => it.name === name);
  const columns = (count: number): number =>
    Number.isInteger(Math.sqrt(count)) ? Math.sqrt(count) : Math.min(count, WIDEST);
  return (
    <>
      <Facts facts={factsOf(table, shown).filter(([name]) => !isDrawn(name))} />
      {boards.map(({ name, cells }) => (
        <figure class="numbered" key={name}>
          <figcaption>{name}</figcaption>
          <dl class="board" style={{ "--columns": columns(cells.length) }}>
            {cells.map(([index, value]) => (
              <div class={`square ${shown.colourOf(value)}`} key={index}>
                <dt>{index}</dt>
                <dd title={worded(value)}>{value === null ? "" : worded(value)}</dd>
              </div>
            ))}
          </dl>
        </figure>
      ))}
    </>
  );
}
