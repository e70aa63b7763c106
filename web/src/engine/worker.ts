// A worker holds one copy of the engine, and answers calls in the order in which they come.
import init, { command, decode, Folder, Study, vocabulary } from "../../generated/engine";
import type {
  Calls,
  Failure,
  Files,
  FromWorker,
  Outline,
  Reply,
  Stop,
  ToWorker,
  Vocabulary,
} from "./types";
import { awaitNumber, isRevoked } from "./waiting";

const PROGRESS_MS = 100;

let study: Study | undefined;
let loaded: Promise<unknown> | undefined;
let permit: string | undefined;
let lastProgress = 0;

function send(message: FromWorker): void {
  postMessage(message);
}

/** The engine calls this by name, and stops if it gives true. */
function reportProgress(done: number, total: number): boolean {
  if (done + total === 0 || performance.now() - lastProgress < PROGRESS_MS) return false;
  lastProgress = performance.now();
  send({ done, total });
  return permit !== undefined && isRevoked(permit);
}

/** The engine calls this by name too, and goes on with the choice that it gives. */
function reportStop(text: string): number | undefined {
  const stop = JSON.parse(text) as Stop;
  if ("choices" in stop.next)
    return awaitNumber(stop.next.choices.length, (slip) => send({ stop, slip }));
  send({ stop });
  return undefined;
}

function inFolder<T>(files: Files, work: (folder: Folder) => T): T {
  const folder = new Folder();
  for (const [path, file] of Object.entries(files)) {
    folder.insert(path, typeof file === "string" ? new TextEncoder().encode(file) : file);
  }
  const result = work(folder);
  folder.free();
  return result;
}

function planned(): Study {
  if (!study) throw new Error("no study was planned");
  return study;
}

function replyIn(text: string): Reply {
  const reply = JSON.parse(text) as Omit<Reply, "json" | "csv"> & { json: string; csv: string };
  return { ...reply, json: new Blob([reply.json]), csv: new Blob([reply.csv]) };
}

const calls: Calls = {
  vocabulary: () => JSON.parse(vocabulary()) as Vocabulary,
  outline: (files, path) => JSON.parse(inFolder(files, (it) => it.outline(path))) as Outline,
  decode,
  command: ({ job, fields }) => command(job, JSON.stringify(fields)),
  answer(files, { job, fields }, given) {
    permit = given;
    return replyIn(inFolder(files, (it) => it.answer(job, JSON.stringify(fields))));
  },
  sit: (files, { fields }) => inFolder(files, (it) => it.sit(JSON.stringify(fields))),
  plan(files, { job, fields }) {
    study = inFolder(files, (it) => new Study(it, job, JSON.stringify(fields)));
  },
  mark: () => planned().mark(),
  play: (after, count) => planned().play(after, count),
  join: (part) => planned().join(part),
  reply: (isPartial) => replyIn(planned().reply(isPartial)),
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
  try {
    await loaded;
    send({ value: (calls[message.call] as (...given: unknown[]) => unknown)(...message.given) });
  } catch (thrown) {
    send({ failure: failureOf(thrown) });
  }
}

Object.assign(globalThis, { reportProgress, reportStop });
addEventListener("message", (event: MessageEvent<ToWorker>) => void receive(event.data));
