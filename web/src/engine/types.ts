// The JSON that web/engine reads and writes.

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
    /** The TOML that, laid over the scenario, gives a player the policy that a search found. */
    adoption: string | null;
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

type Value = string | number | boolean | null;

/** A stat that has `per` has a value for each index. */
export type Stats = Record<string, Value | Record<string, Value>>;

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
  stats: Stats;
  rooms: Stats[];
}

export interface Room {
  name: string;
  exits: number[];
  openings: [to: number, ordinance: string][];
}

export interface Player {
  name: string;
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
  stats: Stats;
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
  /** The job stops, with what it has, once the object URL `permit` is revoked. */
  answer(files: Files, request: Request, permit?: string): Reply;
  plan(files: Files, request: Request): void;
  mark(): number | undefined;
  play(after: number, count: number): Uint8Array;
  join(part: Uint8Array): void;
  reply(isPartial: boolean): Reply;
}

export type ToWorker = { module: WebAssembly.Module } | { call: keyof Calls; given: unknown[] };

export type FromWorker =
  { value: unknown } | { failure: Failure } | { done: number; total: number };
