// One question being answered: its workers, its progress and its result.
import { batch, signal } from "@preact/signals";
import { Engine, EngineError, messageOf } from "../engine/client";
import { SharedStudy } from "../engine/study";
import type { Diagnostic, Files, Reply, Request } from "../engine/types";
import { newUrl, writeNumber } from "../engine/waiting";
import { type Effort, preview } from "./previews";
import { advanced, type Sitting } from "./sitting";

export interface Asked {
  files: Files;
  request: Request;
  isStudy?: boolean;
  effort?: Effort;
  /** The request as the form had it, without a seed that the page chose, and the files that it read. */
  inputs?: { request: Request; files: Record<string, string> };
}

export interface Result {
  reply: Reply;
  asked: Asked;
  /** How much was played for it, if it is the preview of a longer search. */
  effort?: number;
}

export interface Trouble {
  message: string;
  /** The parts of a message of the engine. */
  errors?: Diagnostic[];
  /** What to run instead, if the work is too large for a browser. */
  command?: string;
}

/** How long a job that is asked to stop may take to hand over what it has. */
const STOPPING_MS = 2_000;

export function freshSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

export class Inquiry {
  readonly state = signal<"idle" | "working" | "stopped" | "ended">("idle");
  readonly progress = signal<{ done: number; total: number } | undefined>(undefined);
  readonly result = signal<Result | undefined>(undefined);
  readonly sitting = signal<Sitting | undefined>(undefined);
  readonly trouble = signal<Trouble | undefined>(undefined);
  /** The seed for a form and a file that have none. */
  readonly drawnSeed = signal(freshSeed());
  /** One of this study's trials, while it is being watched. */
  readonly trial = signal<{ name: string; story: Inquiry } | undefined>(undefined);
  private work = new AbortController();
  /** Revoking it asks the worker to stop. Only a job that has something to show by then has one. */
  private permit: string | undefined;

  /** With `keepsResult`, the last result stays in view until the new one comes. */
  async ask(asking: Asked | Promise<Asked>, keepsResult = false): Promise<void> {
    this.clear(keepsResult);
    const work = (this.work = new AbortController());
    const engine = new Engine(work.signal);
    this.state.value = "working";
    let command: string | undefined;
    try {
      const asked = await asking;
      if (asked.request.job === "play") {
        await this.sit(asked, engine);
        this.end(work, undefined);
        return;
      }
      command = await engine.call("command", asked.request);
      const helper = (): Engine | undefined =>
        work.signal.aborted ? undefined : new Engine(work.signal);
      void preview(asked, command, helper, (reply, smaller, effort) => {
        if (!work.signal.aborted) this.result.value = { reply, asked: smaller, effort };
      });
      const reply = await this.answer(asked, engine, work.signal);
      this.end(work, { reply, asked });
    } catch (thrown) {
      const { tooLarge, errors } = thrown instanceof EngineError ? thrown : new EngineError("");
      this.end(work, undefined, {
        message: messageOf(thrown),
        errors,
        command: tooLarge ? command : undefined,
      });
    }
  }

  /** Ends the work, and keeps what there is of its result. */
  stop(): void {
    if (this.permit) {
      const { signal } = this.work;
      this.revokePermit();
      setTimeout(() => {
        if (!signal.aborted) this.stop();
      }, STOPPING_MS);
      return;
    }
    this.work.abort();
    batch(() => {
      const { reply, effort } = this.result.value ?? {};
      if (reply?.status !== "interrupted" && !effort) this.result.value = undefined;
      this.state.value = "stopped";
    });
  }

  /** Makes the choice that the visitor's game waits for. */
  choose(at: number): void {
    const sitting = this.sitting.value;
    if (!sitting?.slip) return;
    writeNumber(sitting.slip, at);
    batch(() => {
      this.sitting.value = { ...sitting, slip: undefined };
      this.state.value = "working";
    });
  }

  refuse(trouble: Trouble): void {
    this.clear();
    this.end((this.work = new AbortController()), undefined, trouble);
  }

  leaveTrial(): void {
    this.trial.value?.story.clear();
    this.trial.value = undefined;
  }

  clear(keepsResult = false): void {
    this.work.abort();
    this.revokePermit();
    this.leaveTrial();
    batch(() => {
      this.state.value = "idle";
      this.progress.value = this.trouble.value = this.sitting.value = undefined;
      if (!keepsResult) this.result.value = undefined;
    });
  }

  private revokePermit(): void {
    if (this.permit) URL.revokeObjectURL(this.permit);
    this.permit = undefined;
  }

  private sit(asked: Asked, engine: Engine): Promise<void> {
    engine.onStop = (stop, slip) =>
      batch(() => {
        this.sitting.value = advanced(this.sitting.value, asked, stop, slip);
        this.state.value = "ended";
      });
    return engine.call("sit", asked.files, asked.request);
  }

  private answer(asked: Asked, engine: Engine, signal: AbortSignal): Promise<Reply> {
    const progress = (done: number, total: number): void => {
      this.progress.value = { done, total };
    };
    if (!asked.isStudy) {
      engine.onProgress = progress;
      if (asked.request.job === "duel") this.permit = newUrl();
      return engine.call("answer", asked.files, asked.request, this.permit);
    }
    const partial = (reply: Reply): void => {
      this.result.value = { reply, asked };
    };
    const study = new SharedStudy(engine, () => new Engine(signal), { progress, partial });
    return study.answer(asked.files, asked.request);
  }

  private end(work: AbortController, result: Result | undefined, trouble?: Trouble): void {
    if (work.signal.aborted) return;
    work.abort();
    this.revokePermit();
    batch(() => {
      this.result.value = result;
      this.trouble.value = trouble;
      this.state.value = result?.reply.status === "interrupted" ? "stopped" : "ended";
    });
  }
}

const inquiries = new Map<string, Inquiry>();

/** Each address keeps its own answer, so that one can be read while another is asked. */
export function inquiryAt(address: string[]): Inquiry {
  const key = address.join("\n");
  const inquiry = inquiries.get(key) ?? new Inquiry();
  inquiries.set(key, inquiry);
  return inquiry;
}

/** Ends the work and drops the answers at every address that begins so. */
export function forgetInquiries(start: string[]): void {
  for (const [key, inquiry] of inquiries)
    if (key.startsWith(`${start.join("\n")}\n`)) inquiry.clear();
}
