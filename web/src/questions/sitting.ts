// A game in which the visitor has a seat, as far as it has been played.
import type { Game, Stop } from "../engine/types";
import type { Slip } from "../engine/waiting";
import type { Asked } from "./inquiry";

/** How many of the latest moments can be looked at again. */
const MOST_SCENES = 1_000;

export interface Sitting {
  asked: Asked;
  game: Game;
  stop: Stop;
  /** Where the choice that the game waits for is to be written. */
  slip?: Slip;
  choicesMade: number;
}

export function advanced(
  before: Sitting | undefined,
  asked: Asked,
  stop: Stop,
  slip?: Slip,
): Sitting {
  const { scenes = [], houses = [] } = before?.game ?? {};
  const isSame = JSON.stringify(houses.at(-1)) === JSON.stringify(stop.house);
  const all = isSame ? houses : [...houses, stop.house];
  const scene = { ...stop.scene, house: all.length - 1 };
  const game = { scenes: [...scenes, scene].slice(-MOST_SCENES), houses: all, cut: stop.cut };
  return { asked, game, stop, slip, choicesMade: before ? before.choicesMade + 1 : 0 };
}
