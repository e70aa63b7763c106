import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Player, Room, Scene } from "../engine/types";
import { layOut } from "./layout";
import { Passages } from "./Passages";
import { type Shown, StatList } from "./Stats";

const COLOURS = 6;

/** The members of a group, like `Brawlers[2]`, share a colour. */
function groupOf({ name }: Player): string {
  return name.replace(/\[\d+\]$/, "");
}

function doing({ alive, asleep, in_combat, opponent, activity }: Player): string | null {
  if (!alive) return "dead";
  if (in_combat) return `fights ${opponent ?? ""}`;
  return asleep ? "asleep" : activity;
}

function Token({
  player,
  colour,
  shown,
}: {
  player: Player;
  colour: number;
  shown: Shown;
}): JSX.Element {
  const { name, health, max_health, level, points, alive, in_combat } = player;
  const state = alive ? (in_combat ? "fighting" : "") : "dead";
  return (
    <li
      class={`token colour-${colour % COLOURS} ${state}`}
      title={`Health ${health} of ${max_health}, Level ${level}, ${points} points`}
    >
      <span class="name">
        {groupOf(player)}
        <wbr />
        {name.slice(groupOf(player).length)}
      </span>
      {shown.health && (
        <>
          <span class="health">
            <span class="unseen">Health </span>
            {health}
          </span>
          <span class="meter" style={{ "--full": `${(100 * health) / max_health}%` }} />
        </>
      )}
      <StatList stats={player.stats} shown={shown} />
      {doing(player) && <span class="doing">{doing(player)}</span>}
    </li>
  );
}

function exitsOf({ exits, openings }: Room, rooms: Room[]): string {
  const name = (room: number): string => rooms[room]?.name ?? "";
  const all = [
    ...exits.map(name),
    ...openings.map(([to, ordinance]) => `${name(to)} (by ${ordinance})`),
  ];
  return all.length > 0 ? `Exits: ${all.join(", ")}` : "No exits";
}

export function HouseMap({
  rooms,
  scene,
  shown,
}: {
  rooms: Room[];
  scene: Scene;
  shown: Shown;
}): JSX.Element {
  const { players } = scene;
  const layout = useMemo(() => layOut(rooms), [rooms]);
  const groups = [...new Set(players.map(groupOf))];
  const tokens = (room: string | null): JSX.Element[] =>
    players
      .filter((player) => player.room === room)
      .map((player) => (
        <Token
          key={player.name}
          player={player}
          shown={shown}
          colour={groups.indexOf(groupOf(player))}
        />
      ));
  return (
    <div
      class={layout.columns > 2 ? "house broad" : "house"}
      role="group"
      aria-label="Map of the House"
      tabIndex={0}
    >
      <div class="rooms" style={{ "--columns": layout.columns }}>
        <Passages rooms={rooms} players={players} />
        {rooms.map((room, at) => {
          const [column = 0, row = 0] = layout.places[at] ?? [];
          return (
            <div
              class="room"
              key={room.name}
              style={{ gridColumn: `${column + 1}`, gridRow: `${row + 1}` }}
            >
              <h3 title={exitsOf(room, rooms)}>{room.name}</h3>
              <p class="unseen">{exitsOf(room, rooms)}</p>
              <StatList stats={scene.rooms[at]} shown={shown} />
              <ul>{tokens(room.name)}</ul>
            </div>
          );
        })}
      </div>
      {tokens(null).length > 0 && (
        <div class="room">
          <h3>In no room</h3>
          <ul>{tokens(null)}</ul>
        </div>
      )}
    </div>
  );
}
