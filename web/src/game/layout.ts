// Places the rooms on a grid, so that those with an exit between them are neighbours.
import type { Room } from "../engine/types";

export interface Layout {
  columns: number;
  /** The column and row of each room. */
  places: [number, number][];
}

export function layOut(rooms: Room[]): Layout {
  if (rooms.length === 0) return { columns: 0, places: [] };
  const columns = Math.min(rooms.length, rooms.length <= 10 ? 2 : 4);
  const rows = Math.ceil(rooms.length / columns);
  const pairs = rooms.flatMap(({ exits, openings }, from) =>
    [...new Set([...exits, ...openings.map(([to]) => to)])].map((to) => [from, to] as const),
  );
  const place = (cell = 0): [number, number] => [cell % columns, Math.floor(cell / columns)];
  const length = (cells: number[]): number =>
    pairs.reduce((sum, [from, to]) => {
      const [[x, y], [u, v]] = [place(cells[from]), place(cells[to])];
      return sum + (x - u) ** 2 + (y - v) ** 2;
    }, 0);

  /** Swaps two rooms for as long as that shortens the exits. Spare cells count as rooms. */
  function improved(start: number[]): number[] {
    let [cells, best] = [start, length(start)];
    for (let before = Infinity; best < before;) {
      before = best;
      for (let one = 0; one < cells.length; one++) {
        for (let other = 0; other < one; other++) {
          const swapped = cells.with(one, cells[other] ?? 0).with(other, cells[one] ?? 0);
          const after = length(swapped);
          if (after < best) [cells, best] = [swapped, after];
        }
      }
    }
    return cells;
  }

  // The rooms start along a winding path, since each often adjoins the next. Swapping can get
  // stuck, so a small House is tried from several places on it.
  const count = columns * rows;
  const along = (step: number): number => {
    const [column, row] = place(step % count);
    return row * columns + (row % 2 === 0 ? column : columns - 1 - column);
  };
  const tries = Array.from({ length: count <= 12 ? count : 1 }, (_, shift) =>
    improved(Array.from({ length: count }, (_, room) => along(room + shift))),
  );
  const cells = tries.reduce((best, it) => (length(it) < length(best) ? it : best));
  return { columns, places: rooms.map((_, room) => place(cells[room])) };
}
