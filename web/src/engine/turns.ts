// In a worker: suspends the engine until the page gives it a turn, so that the worker can hear that.
import type { Turn } from "./types";

type Export = (task: unknown) => void;

/** JavaScript Promise Integration, which TypeScript does not yet declare. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (wait: () => Promise<void>) => unknown;
  promising?: (exported: Export) => (task: unknown) => Promise<void>;
};

let given: Turn | undefined;
let resume: (() => void) | undefined;

function wait(): Promise<void> {
  return new Promise((resolve) => (resume = resolve));
}

/** The engine imports this. Where it cannot be suspended, it has no crew, and never waits. */
export const awaitTurn: unknown = Suspending ? new Suspending(wait) : wait;

export async function callSuspending(exported: Export, task: unknown): Promise<void> {
  await (promising ? promising(exported)(task) : Promise.resolve(task).then(exported));
}

export function giveTurn(turn: Turn): void {
  given = turn;
  resume?.();
}

export function givenTurn(): Turn | undefined {
  return given;
}

export function givenResult(piece: number): Uint8Array | undefined {
  return given?.results?.[piece];
}
