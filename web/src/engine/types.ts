// The JSON that web/engine reads and writes.
import type { Slip } from "./waiting";

export type Files = Record<string, string | Uint8Array>;

/** A job of the API, and its fields. */
export interface Request {
  job: string;
  fields: Record<string, string | boolean | string[]>;
}

export interface Reply {
  status: "done" | "failed" | "bad-input" | "interrupted";
  html: string;
  /** They can be huge, and a blob reaches the page without a copy. */
  json: Blob;
  csv: Blob;
  remarks: string[];
  faults: Diagnostic[];
  game: Game | null;
  /** For each first cell of a study, the overrides that play it. */
  cells: string[][];
  sequel: {
    /** For each policy that a search found, the TOML that gives it to its player. */
    adoptions: { player: string; toml: string }[];
    /** The overrides with which a trial of an audit is played again. */
    replay: string[] | null;
    /** A trial of a comparison that goes the way of its largest change. */
    example: { trial: number; measure: string } | null;
  };
}

export interface Diagnostic {
  /** A file or a flag, a line and a column, like `house.toml:3:14`. */
  place: string | null;
  cause: string;
  fix: string | null;
}

type Value = string | number | boolean | null | Value[];

/** A stat that has `per` has a value for each index. */
export type Stats = Record<string, Value | Record<string, Value>>;

/** The copies of each kind. */
export type Holdings = Record<string, number>;

/** A stat that the viewer does not see is "?", and such a pile is its size. */
export interface Belongings {
  stats: Stats;
  piles: Record<string, Holdings | number>;
  talismans?: Holdings;
}

export interface Game {
  scenes: Scene[];
  houses: Room[][];
  cut: string | null;
}

export interface Scene {
  period: number;
  house: number;
  lines: string[];
  players: Player[];
  table: Belongings;
  rooms: Belongings[];
}

export interface Room {
  name: string;
  exits: number[];
  openings: [to: number, ordinance: string][];
  grid: [first: number, inRow: number] | null;
}

export interface Player extends Belongings {
  name: string;
  /** Whether the visitor plays them. */
  own: boolean;
  won?: boolean;
  room: string | null;
  alive: boolean;
  asleep: boolean;
  health: number;
  max_health: number;
  in_combat: boolean;
  opponent: string | null;
  activity: string | null;
  level: number;
  points: number;
  macks: number;
  abilities: Holdings;
  statuses: Holdings;
}

export interface Offer {
  kind: "business" | "pick" | "answer";
  choices: string[];
}

/** Where a game in which the visitor has a seat has stopped. */
export interface Stop {
  player: string;
  scene: Scene;
  house: Room[];
  cut: string | null;
  remarks: string[];
  next: Offer | { isFinished: boolean; result: string } | { errors: Diagnostic[] };
}

export interface Mark {
  severity: "error" | "warning";
  cause: string;
  fix: string | null;
  /** The column counts characters, and the length counts UTF-16 units. */
  place: { file: string | null; line: number; column: number; length: number } | null;
}

export interface Contents {
  seed: string | null;
  players: number;
  rooms: number;
  names: { name: string; quoted: string; kind: string }[];
  measures: string[];
}

export interface Outline {
  paths: string[];
  marks: Mark[];
  /** Null if there are errors. */
  contents: Contents | null;
}

export interface Schema {
  description?: string;
  type?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  enum?: string[];
  const?: string;
}

export interface Vocabulary {
  schema: Schema;
  words: string[];
  steps: string[];
  fields: string[];
}

export interface Failure {
  /** As the command lays it out. */
  message: string;
  errors?: Diagnostic[];
  tooLarge: boolean;
}

/** What a worker can be asked. */
export interface Calls {
  vocabulary(): Vocabulary;
  outline(files: Files, path: string): Outline;
  decode(path: string, bytes: Uint8Array): string;
  command(request: Request): string;
  /**
   * As one of so many `workers`. The one that is given a `permit` reports as it goes, and stops with
   * what it has once that object URL is revoked.
   */
  answer(files: Files, request: Request, workers: number, permit?: string): Promise<Reply>;
  /** It sends each stop, and waits at each choice. */
  sit(files: Files, request: Request): void;
}

/** A worker wants one of so many `pieces`, and hands in the `result` and the `steps` of its last. */
export interface TurnRequest {
  pieces: number;
  result?: Uint8Array;
  steps: number;
}

/** The next `piece` to do, or else the `results` of all. */
export interface Turn {
  piece?: number;
  /** The progress of all the pieces that have been handed in. */
  steps: number;
  results?: (Uint8Array | undefined)[];
  /** In milliseconds. */
  time?: number;
  isStopped?: boolean;
}

export type ToWorker =
  { module: WebAssembly.Module } | { call: keyof Calls; given: unknown[] } | { turn: Turn };

export type FromWorker =
  | { value: unknown }
  | { failure: Failure }
  | { done: number; total: number }
  | { soFar: Reply }
  | { asked: TurnRequest }
  | { stop: Stop; slip?: Slip };
