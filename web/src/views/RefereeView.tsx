import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Inquiry } from "../questions/inquiry";
import { Answer } from "./Answer";
import { acceptingDrops, FileButton } from "./choosing";

const MOST_BYTES = 32 << 20;

const inquiry = new Inquiry();
const save = signal<File | undefined>(undefined);
const hash = signal("");

async function check(): Promise<void> {
  const file = save.value;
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

function Verdict(): JSX.Element | null {
  const result = inquiry.result.value;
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
      <Answer inquiry={inquiry}>
        <Verdict />
      </Answer>
    </div>
  );
}
