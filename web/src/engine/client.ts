import type {
  Calls,
  Diagnostic,
  FromWorker,
  Reply,
  Stop,
  ToWorker,
  Turn,
  TurnRequest,
} from "./types";
import type { Slip } from "./waiting";

export class EngineError extends Error {
  constructor(
    message: string,
    readonly tooLarge = false,
    readonly errors?: Diagnostic[],
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

const UNLOADED =
  "The engine could not be loaded. Reload the page, in a browser from 2024 or later.";

/** The worker's script comes with the page, so that a new worker needs no network. */
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

let compiled: Promise<WebAssembly.Module> | undefined;

/** It does not stream, because some static hosts give a .wasm file the wrong type. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(ENGINE_FILE, import.meta.url));
  return WebAssembly.compile(await response.arrayBuffer());
}

/** A worker with an engine in it. */
export class Engine {
  onProgress?: (done: number, total: number) => void;
  onReply?: (soFar: Reply) => void;
  onTurn?: (asked: TurnRequest) => void;
  onStop?: (stop: Stop, slip?: Slip) => void;
  private readonly worker = new Worker(WORKER_URL, { type: "module" });
  private readonly waiting: { resolve(value: unknown): void; reject(reason: unknown): void }[] = [];
  readonly started: Promise<void>;
  private hasEnded = false;

  /** The worker ends when `signal` is aborted, and its calls then fail with the signal's reason. */
  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener("abort", () => this.end(signal.reason));
    if (signal.aborted) this.end(signal.reason);
    this.worker.onmessage = (event: MessageEvent<FromWorker>) => this.receive(event.data);
    this.worker.onerror = () => this.end(new EngineError(UNLOADED));
    this.started = (compiled ??= compile()).then(
      (module) => this.send({ module }),
      () => {
        compiled = undefined;
        this.end(new EngineError(UNLOADED));
      },
    );
  }

  async call<K extends keyof Calls>(
    call: K,
    ...given: Parameters<Calls[K]>
  ): Promise<Awaited<ReturnType<Calls[K]>>> {
    await this.started;
    this.signal.throwIfAborted();
    if (this.hasEnded) throw new EngineError(UNLOADED);
    return await new Promise<Awaited<ReturnType<Calls[K]>>>((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.send({ call, given });
    });
  }

  giveTurn(turn: Turn): void {
    this.send({ turn });
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (this.hasEnded) return;
    if ("done" in message) this.onProgress?.(message.done, message.total);
    else if ("asked" in message) this.onTurn?.(message.asked);
    else if ("soFar" in message) this.onReply?.(message.soFar);
    else if ("stop" in message) this.onStop?.(message.stop, message.slip);
    else if ("value" in message) this.waiting.shift()?.resolve(message.value);
    else
      this.waiting
        .shift()
        ?.reject(
          new EngineError(
            message.failure.message,
            message.failure.tooLarge,
            message.failure.errors,
          ),
        );
  }

  private end(reason: unknown): void {
    this.hasEnded = true;
    this.worker.terminate();
    for (const call of this.waiting.splice(0)) call.reject(reason);
  }
}
