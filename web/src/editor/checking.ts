// The engine's view of the text in the editor.
import { signal } from "@preact/signals";
import { Engine, messageOf } from "../engine/client";
import type { Contents, Files, Outline, Vocabulary } from "../engine/types";

const MOST_MS = 15_000;

export const vocabulary = signal<Vocabulary | undefined>(undefined);

/** Those of the open scenario, when it last had no errors. */
export const contents = signal<Contents | undefined>(undefined);

let checker: { engine: Engine; life: AbortController } | undefined;

/** A worker that has failed or is too slow is ended, and the next call gets a new one. */
async function withChecker<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  if (!checker || checker.life.signal.aborted) {
    const life = new AbortController();
    checker = { engine: new Engine(life.signal), life };
  }
  const { engine, life } = checker;
  const slow = new Error(
    "This scenario takes too long to check in a browser. Run `sconce check` on it instead.",
  );
  let timer: number | undefined;
  try {
    await engine.started;
    timer = window.setTimeout(() => life.abort(slow), MOST_MS);
    return await work(engine);
  } catch (thrown) {
    life.abort(thrown);
    throw thrown;
  } finally {
    clearTimeout(timer);
  }
}

export async function loadVocabulary(): Promise<void> {
  // If the engine cannot be loaded, the first check or question says so.
  vocabulary.value = await withChecker((engine) => engine.call("vocabulary")).catch(
    () => undefined,
  );
}

/** The engine turns bytes into text, so that the page reads a file as the command does. */
export function textOf(path: string, bytes: Uint8Array): Promise<string> {
  return withChecker((engine) => engine.call("decode", path, bytes));
}

export async function outlineOf(files: Files, path: string): Promise<Outline> {
  try {
    return await withChecker((engine) => engine.call("outline", files, path));
  } catch (thrown) {
    return {
      paths: [path],
      marks: [{ severity: "error", cause: messageOf(thrown), fix: null, place: null }],
      contents: null,
    };
  }
}
