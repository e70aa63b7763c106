// Shares the trials of a study among a worker for each core.
import type { Engine } from "./client";
import type { Files, Reply, Request } from "./types";

/** How long a part should take, and so about how much work a stop can lose. */
const PART_MS = 200;
const FIRST_PART = 16;
const REPORT_MS = 300;

export interface Watcher {
  progress(done: number, total: number): void;
  partial(reply: Reply): void;
}

interface Player {
  engine: Engine;
  /** The trials in its next part. */
  size: number;
}

export class SharedStudy {
  private readonly players: Player[] = [];
  /** Parts that wait for earlier ones, by the number of trials before them. */
  private readonly early = new Map<number, { count: number; part: Uint8Array }>();
  private dealt = 0;
  private joined = 0;
  private nextReport = performance.now() + REPORT_MS;

  /** `joiner` plays no trials, so it is always free to report. */
  constructor(
    private readonly joiner: Engine,
    private readonly newEngine: () => Engine,
    private readonly watcher: Watcher,
  ) {}

  async answer(files: Files, request: Request): Promise<Reply> {
    await this.joiner.call("plan", files, request);
    for (let core = 0; core < (navigator.hardwareConcurrency || 1); core++) {
      this.players.push({ engine: this.newEngine(), size: FIRST_PART });
    }
    await Promise.all(this.players.map(({ engine }) => engine.call("plan", files, request)));
    for (;;) {
      const mark = await this.joiner.call("mark");
      if (mark === undefined) break;
      await Promise.all(this.players.map((player) => this.playUpTo(mark, player)));
    }
    // A comparison goes on to search, which may take long, and a stop must not cost it the trials.
    if (request.job === "compare") {
      this.watcher.partial(await this.joiner.call("reply", true));
      this.watcher.progress(0, 0);
      this.joiner.onProgress = (done, total) => this.watcher.progress(done, total);
    }
    return this.joiner.call("reply", false);
  }

  private async playUpTo(mark: number, player: Player): Promise<void> {
    while (this.dealt < mark) {
      const after = this.dealt;
      const share = Math.max(FIRST_PART, Math.ceil((mark - after) / this.players.length));
      const count = Math.min(player.size, share, mark - after);
      this.dealt += count;
      const start = performance.now();
      const part = await player.engine.call("play", after, count);
      const speedup = Math.min(4, PART_MS / (performance.now() - start));
      if (count === player.size) player.size = Math.ceil(count * speedup);
      this.early.set(after, { count, part });
      await this.joinInOrder();
      this.watcher.progress(this.joined, mark);
      await this.reportIfDue();
    }
  }

  private async joinInOrder(): Promise<void> {
    const joining: Promise<void>[] = [];
    for (let next; (next = this.early.get(this.joined)); this.joined += next.count) {
      this.early.delete(this.joined);
      joining.push(this.joiner.call("join", next.part));
    }
    await Promise.all(joining);
  }

  private async reportIfDue(): Promise<void> {
    const start = performance.now();
    if (start < this.nextReport || this.joined < 2) return;
    this.nextReport = Infinity;
    this.watcher.partial(await this.joiner.call("reply", true));
    // A large report is made less often, so that most of the time goes to trials.
    this.nextReport = performance.now() + Math.max(REPORT_MS, 10 * (performance.now() - start));
  }
}
