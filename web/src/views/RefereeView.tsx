import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Inquiry } from "../questions/inquiry";
import { Answer } from "./Answer";
import { acceptingDrops, FileButton } from "./choosing";
import { revealAnswer } from "./revealing";

const MOST_BYTES = 32 << 20;

const inquiry = new Inquiry();
const save = signal<File | undefined>(undefined);
const hash = signal("");

async function check(): Promise<void> {
  const file = save.value;
  revealAnswer();
  if (!file) {
    inquiry.refuse({ message: "Choose the save that the referee published." });
  } else if (file.size > MOST_BYTES) {
    inquiry.refuse({
      message: "This save holds over 32 MiB.",
      command: "sconce replay SAVE --hash HASH",
    });
  } else {
    const bytes = await file.arrayBuffer().catch(() => undefined);
    const fields = { file: file.name, ...(hash.value.trim() && { hash: hash.value }) };
    if (bytes)
      await inquiry.ask({
        files: { [file.name]: new Uint8Array(bytes) },
        request: { job: "replay", fields },
      });
    else inquiry.refuse({ message: `${file.name} could not be read. Choose it again.` });
  }
}

function take([file]: File[]): void {
  save.value = file;
  void check();
}

/** Why the engine could not even replay the file, if the fault is the file's. */
function flawOfFile(): string | undefined {
  const { errors, command } = inquiry.trouble.value ?? {};
  const cause = errors?.[0]?.cause;
  return command || cause?.endsWith("--hash") ? undefined : cause;
}

function Unreadable({ cause }: { cause: string }): JSX.Element {
  const [verdict, advice] = cause.includes("from a newer Sconce")
    ? [
        "This save is too new for this page.",
        "Check it with the version of Sconce that the referee uses.",
      ]
    : [
        "This file is not a whole save, so it proves nothing.",
        "Download it again. If that does not help, ask the referee to publish it again, and do not accept the result until it checks out.",
      ];
  return (
    <p class="verdict bad">
      ✕ {verdict} <span>{advice}</span>
    </p>
  );
}

function Verdict(): JSX.Element | null {
  const [result, flaw] = [inquiry.result.value, flawOfFile()];
  if (flaw) return <Unreadable cause={flaw} />;
  if (!result) return null;
  if (result.reply.status !== "done")
    return <p class="verdict bad">✕ This game does not check out.</p>;
  if (!result.asked.request.fields.hash)
    return <p class="verdict">The record replays, but no hash was checked.</p>;
  return <p class="verdict good">✓ The record replays, and its dice match the published hash.</p>;
}

export function RefereeView(): JSX.Element {
  const submit = (event: Event): void => {
    event.preventDefault();
    void check();
  };
  // A verdict must never stand beside a hash that it did not check.
  const type = (typed: string): void => {
    hash.value = typed;
    inquiry.clear();
  };
  return (
    <div class="form-and-answer" {...acceptingDrops(take)}>
      <section class="card">
        <h2>Check a referee</h2>
        <form onSubmit={submit}>
          <p class="about">
            Sconce plays the whole record again, and lists everything that was not left to the
            players and the dice.
          </p>
          <div class="drop">
            <p>{save.value?.name ?? "Drop the published save here."}</p>
            <FileButton label="Choose a save" onChosen={take} />
          </div>
          <label class="field">
            The hash that was published at the start
            <input
              class="code"
              value={hash.value}
              placeholder="64 digits, if the dice were sealed"
              spellcheck={false}
              onInput={(event) => type(event.currentTarget.value)}
            />
          </label>
          <div class="actions">
            <button class="primary">Check the game</button>
          </div>
        </form>
      </section>
      <Answer inquiry={inquiry} isAdvised={Boolean(flawOfFile())}>
        <Verdict />
      </Answer>
    </div>
  );
}
