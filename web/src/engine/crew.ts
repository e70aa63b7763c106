// Has a worker for each core answer one question. They all do the same job, and wherever it is spread
// into pieces, this deals those out and gives every worker all the results.
import { Engine, EngineError } from "./client";
import type { Files, Reply, Request, TurnRequest } from "./types";
import { newUrl } from "./waiting";

/** A question that is answered sooner is not worth more workers. */
const ALONE_MS = 100;

/** One place where the job is spread. */
interface Spread {
  pieces: number;
  dealt: number;
  /** Pieces of workers that have ended. */
  returned: number[];
  results: (Uint8Array | undefined)[];
  /** Whether a piece had no result. The rest are then not dealt. */
  hasFailed: boolean;
  steps: number;
  /** When its last piece came in. */
  time?: number;
}

interface Member {
  engine: Engine;
  /** How many spreads it has passed. */
  passed: number;
  piece?: number;
  isWaiting?: boolean;
}

/** One, unless this browser can suspend the engine while it waits for the others. */
function crewSize(): number {
  return "Suspending" in WebAssembly ? navigator.hardwareConcurrency || 1 : 1;
}

export class Crew {
  private readonly size = crewSize();
  /** A worker that starts late catches up from these, so each is kept until all have passed it. */
  private readonly spreads = new Map<number, Spread>();
  private readonly members = new Set<Member>();
  private readonly helping = new AbortController();
  /** Revoking it tells the leader to stop, even in the middle of a piece. */
  private readonly permit = newUrl();
  private readonly start = performance.now();
  private hiring: "not yet" | "soon" | "done" = "not yet";
  private fail: (reason: unknown) => void = () => undefined;

  /** Only the `leader` reports. The others end when it has answered or is stopped. */
  constructor(
    private readonly leader: Engine,
    private readonly files: Files,
    private readonly request: Request,
  ) {}

  get isStopped(): boolean {
    return this.helping.signal.aborted;
  }

  answer(): Promise<Reply> {
    return new Promise<Reply>((resolve, reject) => {
      this.fail = reject;
      this.enlist(this.leader, this.permit).then(resolve, reject);
    }).finally(() => this.stop());
  }

  /** The leader goes on alone, to answer with what there is. */
  stop(): void {
    URL.revokeObjectURL(this.permit);
    this.helping.abort();
    this.deal();
  }

  private async enlist(engine: Engine, permit?: string): Promise<Reply> {
    const member: Member = { engine, passed: 0 };
    this.members.add(member);
    engine.onTurn = (asked) => this.hear(member, asked);
    try {
      return await engine.call("answer", this.files, this.request, this.size, permit);
    } finally {
      this.members.delete(member);
      if (member.piece !== undefined) this.spreads.get(member.passed)?.returned.push(member.piece);
      this.deal();
    }
  }

  private hire(): void {
    this.hiring = "done";
    // Whatever is wrong with the question, the leader says so.
    for (let count = 1; count < this.size && !this.isStopped; count++)
      this.enlist(new Engine(this.helping.signal)).catch(() => undefined);
  }

  private hear(member: Member, { pieces, result, steps }: TurnRequest): void {
    if (this.hiring === "not yet") {
      this.hiring = "soon";
      setTimeout(() => this.hire(), ALONE_MS);
    }
    const blank = { pieces, dealt: 0, returned: [], results: [], hasFailed: false, steps: 0 };
    const spread: Spread = this.spreads.get(member.passed) ?? blank;
    this.spreads.set(member.passed, spread);
    if (spread.pieces !== pieces) {
      this.fail(new EngineError("The engine could not go on, since its workers are out of step."));
      return;
    }
    if (member.piece !== undefined) {
      spread.results[member.piece] = result;
      spread.hasFailed ||= !result;
      spread.steps += steps;
    }
    [member.piece, member.isWaiting] = [undefined, true];
    this.deal();
  }

  private deal(): void {
    for (const member of this.members) {
      const spread = this.spreads.get(member.passed);
      if (spread && member.isWaiting) this.giveTurn(member, spread);
    }
    const least = Math.min(...[...this.members].map(({ passed }) => passed));
    for (const at of this.hiring === "done" ? this.spreads.keys() : []) {
      if (at >= least) break;
      this.spreads.delete(at);
    }
  }

  private giveTurn(member: Member, spread: Spread): void {
    const { isStopped } = this;
    const { results, steps } = spread;
    if (!isStopped && !spread.hasFailed)
      member.piece =
        spread.returned.pop() ?? (spread.dealt < spread.pieces ? spread.dealt++ : undefined);
    if (member.piece !== undefined) {
      member.isWaiting = false;
      member.engine.giveTurn({ piece: member.piece, steps });
    } else if (isStopped || !this.isInPlay(member.passed)) {
      spread.time ??= performance.now() - this.start;
      [member.passed, member.isWaiting] = [member.passed + 1, false];
      member.engine.giveTurn({ results, steps, time: spread.time, isStopped });
    }
  }

  private isInPlay(at: number): boolean {
    return [...this.members].some(({ passed, piece }) => passed === at && piece !== undefined);
  }
}
