// The rooms of the House with the passages between them, and its grids as boards.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Player, Room, Scene } from "../engine/types";
import { Facts, factsOf, listed } from "./Belongings";
import { layOut } from "./layout";
import { Passages } from "./Passages";
import { groupOf, type Shown } from "./shown";
import { Name, Token } from "./Token";

interface Props {
  rooms: Room[];
  scene: Scene;
  shown: Shown;
}

function Tokens({ players, shown }: { players: Player[]; shown: Shown }): JSX.Element {
  return (
    <ul>
      {players.map((player) => (
        <Token key={player.name} player={player} shown={shown} />
      ))}
    </ul>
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

/** The rooms that are no squares, numbered afresh, with the passages among themselves. */
function withoutGrids(rooms: Room[]): (Room & { at: number })[] {
  const kept = rooms.map((room, at) => ({ ...room, at })).filter((it) => !it.grid);
  const renumbered = (to: number): number[] => kept.flatMap((it, at) => (it.at === to ? [at] : []));
  return kept.map((room) => ({
    ...room,
    exits: room.exits.flatMap(renumbered),
    openings: room.openings.flatMap(([to, ordinance]) =>
      renumbered(to).map((it): [number, string] => [it, ordinance]),
    ),
  }));
}

/** A square has room only for names and values, so its players are described below the board. */
function Board({ rooms, scene, shown, first }: Props & { first: number }): JSX.Element {
  const squares = rooms.flatMap((it, at) => (it.grid?.[0] === first ? [{ ...it, at }] : []));
  const playersIn = (name: string): Player[] => scene.players.filter((it) => it.room === name);
  const players = scene.players.filter(({ room }) => squares.some((it) => it.name === room));
  return (
    <div class="room">
      <h3>{groupOf(rooms[first]?.name ?? "")}</h3>
      <ol class="board" style={{ "--columns": rooms[first]?.grid?.[1] }}>
        {squares.map(({ name, at }) => (
          <li class="square" key={name}>
            <small>{at - first + 1}</small>
            {factsOf(scene.rooms[at], shown)
              .filter(([, value]) => !["none", "no", "0", "empty"].includes(value))
              .map(([stat, value]) => (
                <span key={stat} class={shown.colourOf(value)} title={`${stat}: ${value}`}>
                  {value === "yes" ? stat : value}
                </span>
              ))}
            {listed(scene.rooms[at]?.talismans).join(", ")}
            {playersIn(name).map((it) => (
              <span key={it.name} class={it.alive ? shown.colourOf(it.name) : "dead"}>
                <Name player={it} />
              </span>
            ))}
          </li>
        ))}
      </ol>
      <Tokens players={players} shown={shown} />
    </div>
  );
}

export function HouseMap({ rooms, scene, shown }: Props): JSX.Element {
  const plain = useMemo(() => withoutGrids(rooms), [rooms]);
  const layout = useMemo(() => layOut(plain), [plain]);
  const grids = [...new Set(rooms.flatMap(({ grid }) => (grid ? [grid[0]] : [])))];
  const apart = scene.players.filter(({ room }) => !rooms.some((it) => it.name === room));
  return (
    <div
      class={layout.columns > 2 ? "house broad" : "house"}
      role="group"
      aria-label="Map of the House"
      tabIndex={0}
    >
      {plain.length > 0 && (
        <div class="rooms" style={{ "--columns": layout.columns }}>
          <Passages rooms={plain} players={scene.players} />
          {plain.map(({ name, at }, number) => {
            const [column = 0, row = 0] = layout.places[number] ?? [];
            const exits = rooms[at] && exitsOf(rooms[at], rooms);
            const lying = listed(scene.rooms[at]?.talismans).join(", ");
            return (
              <div
                class="room"
                key={name}
                style={{ gridColumn: `${column + 1}`, gridRow: `${row + 1}` }}
              >
                <h3 title={exits}>{name}</h3>
                <p class="unseen">{exits}</p>
                <Facts facts={factsOf(scene.rooms[at], shown)} />
                {lying && <p class="holds">Lying here: {lying}</p>}
                <Tokens players={scene.players.filter((it) => it.room === name)} shown={shown} />
              </div>
            );
          })}
        </div>
      )}
      {grids.map((first) => (
        <Board key={first} {...{ rooms, scene, shown, first }} />
      ))}
      {apart.length > 0 && (
        <div class="room">
          <h3>{apart[0]?.room ?? "In no room"}</h3>
          <Tokens players={apart} shown={shown} />
        </div>
      )}
    </div>
  );
}
