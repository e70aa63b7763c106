// The lines between the rooms. They are drawn under the rooms, wherever the page has put those.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Player, Room } from "../engine/types";

type Point = [x: number, y: number];

/** Where the line from the middle of one box to the middle of another leaves the first. */
function doorway(from: DOMRect, to: DOMRect): Point {
  const [x, y] = [from.x + from.width / 2, from.y + from.height / 2];
  const [across, down] = [to.x + to.width / 2 - x, to.y + to.height / 2 - y];
  const share = Math.min(0.5, from.width / 2 / Math.abs(across), from.height / 2 / Math.abs(down));
  return [x + across * share, y + down * share];
}

export function Passages({ rooms, players }: { rooms: Room[]; players: Player[] }): JSX.Element {
  const drawing = useRef<SVGSVGElement>(null);
  const [boxes, setBoxes] = useState<DOMRect[]>([]);
  useLayoutEffect(() => {
    const shown = [
      ...(drawing.current?.parentElement?.querySelectorAll<HTMLElement>(".room") ?? []),
    ];
    const observer = new ResizeObserver(() =>
      setBoxes(
        shown.map(
          (it) => new DOMRect(it.offsetLeft, it.offsetTop, it.offsetWidth, it.offsetHeight),
        ),
      ),
    );
    for (const room of shown) observer.observe(room);
    return () => observer.disconnect();
  }, [rooms]);

  const line = (from: number, to: number, kind: string): JSX.Element | undefined => {
    const [start, end] = [boxes[from], boxes[to]];
    if (!start || !end) return undefined;
    const points = [doorway(start, end), doorway(end, start)].join(" ");
    const isOneWay = kind !== "exit" || !rooms[to]?.exits.includes(from);
    return (
      <polyline class={kind} points={points} marker-end={isOneWay ? "url(#one-way)" : undefined} />
    );
  };
  const isKeptUp = (ordinance: string): boolean =>
    players.some(({ activity }) => activity === ordinance);
  return (
    <svg aria-hidden="true" ref={drawing}>
      <marker
        id="one-way"
        viewBox="0 0 10 10"
        refX="8"
        refY="5"
        markerWidth="14"
        markerHeight="14"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 0 10 5 0 10z" />
      </marker>
      {rooms.map(({ exits, openings }, from) => [
        ...exits.map((to) => line(from, to, "exit")),
        ...openings.map(([to, ordinance]) =>
          line(from, to, isKeptUp(ordinance) ? "opened" : "shut"),
        ),
      ])}
    </svg>
  );
}
