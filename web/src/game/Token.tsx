import type { JSX } from "preact";
import type { Player } from "../engine/types";
import { Facts, factsOf, listed } from "./Belongings";
import { groupOf, type Shown } from "./shown";

function doing({ won, alive, asleep, in_combat, opponent, activity }: Player): string | null {
  if (won) return "won";
  if (!alive) return "dead";
  if (in_combat) return `fights ${opponent ?? ""}`;
  return asleep ? "asleep" : activity;
}

export function Name({ player: { name, own } }: { player: Player }): JSX.Element {
  return (
    <span class="name">
      {groupOf(name)}
      <wbr />
      {name.slice(groupOf(name).length)}
      {own && " (you)"}
    </span>
  );
}

export function Token({ player, shown }: { player: Player; shown: Shown }): JSX.Element {
  const { name, health, max_health, level, points, macks, alive, in_combat } = player;
  const state = alive ? (in_combat ? "fighting" : "") : "dead";
  const piled = Object.keys(player.piles).length > 0 ? "piled" : "";
  const counts = { level: `Level ${level}`, points: `${points} points`, macks: `${macks} macks` };
  const holds = [
    ...shown.counts.filter((it) => player[it] !== 0).map((it) => counts[it]),
    ...[player.abilities, player.talismans, player.statuses].flatMap(listed),
  ].join(", ");
  return (
    <li
      class={`token ${shown.colourOf(name)} ${state} ${player.own ? "own" : ""} ${piled}`}
      title={holds}
    >
      <Name player={player} />
      {shown.health && (
        <>
          <span class="health" title={`Health ${health} of ${max_health}`}>
            <span class="unseen">Health </span>
            {health}
          </span>
          <span class="meter" style={{ "--full": `${(100 * health) / max_health}%` }} />
        </>
      )}
      <Facts facts={factsOf(player, shown)} />
      {holds && (shown.holdings || player.own) && <span class="holds">{holds}</span>}
      {doing(player) && <span class="doing">{doing(player)}</span>}
    </li>
  );
}
