// A worker holds one copy of the engine, and answers calls in the order in which they come.
import init, { command, decode, Folder, type InitOutput, vocabulary } from "../../generated/engine";
import type {
  Calls,
  Failure,
  Files,
  FromWorker,
  Outline,
  Reply,
  Request,
  Stop,
  ToWorker,
  Vocabulary,
} from "./types";
import { callSuspending, givenResult, givenTurn, giveTurn } from "./turns";
import { awaitNumber, isRevoked } from "./waiting";

const PROGRESS_MS = 100;
const REPLY_MS = 300;

let loaded: Promise<InitOutput> | undefined;
let permit: string | undefined;
let lastProgress = 0;
let nextReply = 0;
let replyBegan = 0;

function send(message: FromWorker): void {
  postMessage(message);
}

/** The engine stops if this gives true. */
function reportProgress(done: number, total: number): boolean {
  if (!permit || performance.now() - lastProgress < PROGRESS_MS) return false;
  lastProgress = performance.now();
  send({ done, total });
  return isRevoked(permit);
}

function wantsReply(isBeforeASearch: boolean): boolean {
  replyBegan = performance.now();
  return permit !== undefined && (isBeforeASearch || replyBegan >= nextReply);
}

function reportReply(text: string): void {
  send({ soFar: replyIn(text) });
  // A large report is made less often, so that most of the time goes to trials.
  nextReply = performance.now() + Math.max(REPLY_MS, 20 * (performance.now() - replyBegan));
}

function askForTurn(pieces: number, result: Uint8Array | undefined, steps: number): void {
  send({ asked: { pieces, result, steps } });
}

/** The engine goes on with the choice that this gives. */
function reportStop(text: string): number | undefined {
  const stop = JSON.parse(text) as Stop;
  if ("choices" in stop.next)
    return awaitNumber(stop.next.choices.length, (slip) => send({ stop, slip }));
  send({ stop });
  return undefined;
}

function folderOf(files: Files): Folder {
  const folder = new Folder();
  for (const [path, file] of Object.entries(files)) {
    folder.insert(path, typeof file === "string" ? new TextEncoder().encode(file) : file);
  }
  return folder;
}

function inFolder<T>(files: Files, work: (folder: Folder) => T): T {
  const folder = folderOf(files);
  const result = work(folder);
  folder.free();
  return result;
}

function replyIn(text: string): Reply {
  const reply = JSON.parse(text) as Omit<Reply, "json" | "csv"> & { json: string; csv: string };
  return { ...reply, json: new Blob([reply.json]), csv: new Blob([reply.csv]) };
}

async function answer(
  files: Files,
  { job, fields }: Request,
  workers: number,
  given?: string,
): Promise<Reply> {
  const { perform } = await (loaded as Promise<InitOutput>);
  [permit, lastProgress, nextReply] = [given, performance.now(), performance.now() + REPLY_MS];
  const text = await new Promise<string>((resolve, reject) => {
    const task = { folder: folderOf(files), job, fields: JSON.stringify(fields), workers };
    callSuspending(perform, { ...task, resolve, reject }).catch(reject);
  });
  return replyIn(text);
}

const calls: Calls = {
  vocabulary: () => JSON.parse(vocabulary()) as Vocabulary,
  outline: (files, path) => JSON.parse(inFolder(files, (it) => it.outline(path))) as Outline,
  decode,
  command: ({ job, fields }) => command(job, JSON.stringify(fields)),
  answer,
  sit: (files, { fields }) => inFolder(files, (it) => it.sit(JSON.stringify(fields))),
};

/** The engine throws its own errors as JSON. It traps when memory or the stack runs out. */
function failureOf(thrown: unknown): Failure {
  if (typeof thrown === "string") return JSON.parse(thrown) as Failure;
  const tooLarge = thrown instanceof WebAssembly.RuntimeError || thrown instanceof RangeError;
  return { message: `The engine could not go on (${String(thrown)}).`, tooLarge };
}

async function receive(message: ToWorker): Promise<void> {
  if ("module" in message) {
    loaded = init({ module_or_path: message.module });
    return;
  }
  if ("turn" in message) {
    giveTurn(message.turn);
    return;
  }
  try {
    await loaded;
    const value = (calls[message.call] as (...given: unknown[]) => unknown)(...message.given);
    send({ value: value instanceof Promise ? await value : value });
  } catch (thrown) {
    send({ failure: failureOf(thrown) });
  }
}

// The engine calls these by name.
Object.assign(globalThis, { reportProgress, wantsReply, reportReply, reportStop });
Object.assign(globalThis, { askForTurn, givenTurn, givenResult });
addEventListener("message", (event: MessageEvent<ToWorker>) => void receive(event.data));
