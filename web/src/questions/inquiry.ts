// One question being answered: its workers, its progress and its result.
import { batch, signal } from "@preact/signals";
import { Engine, EngineError, messageOf } from "../engine/client";
import { Crew } from "../engine/crew";
import type { Diagnostic, Files, Reply, Request } from "../engine/types";
import { writeNumber } from "../engine/waiting";
import { advanced, type Sitting } from "./sitting";

export interface Asked {
  files: Files;
  request: Request;
  /** The request as the form had it, without a seed that the page chose, and the files that it read. */
  inputs?: { request: Request; files: Record<string, string> };
}

export interface Result {
  reply: Reply;
  asked: Asked;
}

export interface Progress {
  done: number;
  /** It is 0 if nobody knows. */
  total: number;
  /** What is being counted, if that is always the same. */
  unit?: string;
}

export interface Trouble {
  message: string;
  /** The parts of a message of the engine. */
  errors?: Diagnostic[];
  /** What to run instead, if the work is too large for a browser. */
  command?: string;
}

/** How long a job that is asked to stop may take to hand over what it has. */
const STOPPING_MS = 5_000;

export function freshSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

function unitOf({ job, fields }: Request): string | undefined {
  if (job === "solve" && !fields.vary) return "states";
  return job === "run" || job === "replay" ? "periods" : undefined;
}

export class Inquiry {
  readonly state = signal<"idle" | "working" | "stopped" | "ended">("idle");
  readonly progress = signal<Progress | undefined>(undefined);
  /** Whether the work has been asked to stop, and has yet to answer. */
  readonly isStopping = signal(false);
  readonly result = signal<Result | undefined>(undefined);
  readonly sitting = signal<Sitting | undefined>(undefined);
  readonly trouble = signal<Trouble | undefined>(undefined);
  /** The seed for a form and a file that have none. */
  readonly drawnSeed = signal(freshSeed());
  /** One of this study's trials, while it is being watched. */
  readonly trial = signal<{ name: string; story: Inquiry } | undefined>(undefined);
  private work = new AbortController();
  private crew: Crew | undefined;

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
      this.end(work, { reply: await this.answer(asked, engine), asked });
    } catch (thrown) {
      if (this.isStopping.value && !work.signal.aborted) this.stop();
      const { tooLarge, errors } = thrown instanceof EngineError ? thrown : new EngineError("");
      this.end(work, undefined, {
        message: messageOf(thrown),
        errors,
        command: tooLarge ? command : undefined,
      });
    }
  }

  /** Asks the work for what it has. The second time, it ends the work and keeps what is on show. */
  stop(): void {
    if (this.crew && !this.isStopping.value) {
      const { signal } = this.work;
      this.isStopping.value = true;
      this.crew.stop();
      setTimeout(() => {
        if (!signal.aborted) this.stop();
      }, STOPPING_MS);
      return;
    }
    const result = this.result.value;
    this.end(this.work, result?.reply.status === "interrupted" ? result : undefined);
    this.state.value = "stopped";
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
    this.crew = undefined;
    this.leaveTrial();
    batch(() => {
      this.isStopping.value = false;
      this.state.value = "idle";
      this.progress.value = this.trouble.value = this.sitting.value = undefined;
      if (!keepsResult) this.result.value = undefined;
    });
  }

  private sit(asked: Asked, engine: Engine): Promise<void> {
    engine.onStop = (stop, slip) =>
      batch(() => {
        this.sitting.value = advanced(this.sitting.value, asked, stop, slip);
        this.state.value = "ended";
      });
    return engine.call("sit", asked.files, asked.request);
  }

  private answer(asked: Asked, engine: Engine): Promise<Reply> {
    const unit = unitOf(asked.request);
    engine.onProgress = (done, total) => (this.progress.value = { done, total, unit });
    engine.onReply = (reply) => (this.result.value = { reply, asked });
    this.crew = new Crew(engine, asked.files, asked.request);
    return this.crew.answer();
  }

  private end(work: AbortController, result: Result | undefined, trouble?: Trouble): void {
    if (work.signal.aborted) return;
    work.abort();
    this.crew = undefined;
    batch(() => {
      this.isStopping.value = false;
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
