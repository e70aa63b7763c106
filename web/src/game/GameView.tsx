// A game, one moment at a time: the map, and the story beside it.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Game, Scene } from "../engine/types";
import { Table } from "./Belongings";
import { HouseMap } from "./HouseMap";
import { shownOf } from "./shown";

const SCENE_MS = 1_100;
/** How many scenes of the story are kept in the page, on each side of the present one. */
const AROUND = 12;

/** A story's indentation tells its headings, its events and their consequences apart. */
function kindOf(line: string): string {
  if (line.startsWith("    ")) return "consequence";
  return line.startsWith("  ") ? "event" : "heading";
}

/** A moment may tell the end of one period and the start of the next. */
function periodsOf({ period, lines }: Scene, before: Scene | undefined): string {
  const [, heading] = /^Period (\d+)$/.exec(lines[0] ?? "") ?? [];
  const first = lines.length > 0 ? Number(heading ?? before?.period ?? period) : period;
  return first < period ? `Periods ${first}–${period}` : `Period ${period}`;
}

/** One who plays must see what happened last. */
function Story({
  scenes,
  at,
  showsEnd,
}: {
  scenes: Scene[];
  at: number;
  showsEnd: boolean;
}): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const present = box.current?.querySelector<HTMLElement>(".present");
    box.current?.scrollTo({
      top: showsEnd ? box.current.scrollHeight : (present?.offsetTop ?? 0) - 48,
    });
  }, [scenes, at]);
  const first = Math.max(0, at - AROUND);
  return (
    <div class="told" ref={box} role="group" aria-label="The story" tabIndex={0}>
      {scenes.slice(first, at + AROUND + 1).map(({ lines }, after) => (
        <div key={first + after} class={first + after === at ? "present" : ""}>
          {first + after === 0 && lines.length === 0 && <p>The game begins.</p>}
          {lines.map((line, number) => (
            <p key={number} class={kindOf(line)}>
              {line.trim()}
            </p>
          ))}
        </div>
      ))}
      {at + AROUND + 1 < scenes.length && <p>The story goes on as you step forward.</p>}
    </div>
  );
}

/** A game in which the visitor has a `seat` opens at its latest moment. */
export function GameView({ game, seat }: { game: Game; seat?: "playing" | "over" }): JSX.Element {
  const last = game.scenes.length - 1;
  const [at, setAt] = useState(seat ? last : 0);
  const [isPlaying, setPlaying] = useState(false);
  const go = (to: number): void => {
    setPlaying(false);
    setAt(Math.max(0, Math.min(last, to)));
  };
  useLayoutEffect(() => go(seat ? last : 0), [game]);
  useEffect(() => {
    if (at >= last) setPlaying(false);
    const timer = isPlaying ? setTimeout(() => setAt(at + 1), SCENE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, at]);
  const playOrPause = (): void => {
    if (at >= last) setAt(0);
    setPlaying(!isPlaying);
  };

  const shown = useMemo(() => shownOf(game, Boolean(seat)), [game]);
  const scene = game.scenes[at];
  const periods = scene ? periodsOf(scene, game.scenes[at - 1]) : "";
  const rooms = scene && game.houses[scene.house];
  return (
    <div class="game">
      {scene && rooms && (
        <>
          <div class="transport" hidden={seat === "playing"}>
            <button aria-label="Step back" onClick={() => go(at - 1)}>
              ‹
            </button>
            <button class="play" onClick={playOrPause}>
              {isPlaying ? "Pause" : "Watch"}
            </button>
            <button aria-label="Step forward" onClick={() => go(at + 1)}>
              ›
            </button>
            <input
              type="range"
              min={0}
              max={last}
              value={at}
              aria-label="Moment of the game"
              aria-valuetext={`${periods}, moment ${at + 1} of ${last + 1}`}
              onInput={(event) => go(event.currentTarget.valueAsNumber)}
            />
            <b class="period">{periods}</b>
          </div>
          <Table table={scene.table} shown={shown} />
          <div class="stage">
            <HouseMap rooms={rooms} scene={scene} shown={shown} />
            <Story scenes={game.scenes} at={at} showsEnd={Boolean(seat) && at === last} />
          </div>
        </>
      )}
      {game.cut && <p class="remark">{game.cut}</p>}
    </div>
  );
}
