// A search has no result until it ends. So while one is under way, another worker answers the same
// question with a small effort, and then with larger ones. The last of those is the result so far.
import type { Engine } from "../engine/client";
import type { Reply } from "../engine/types";
import type { Asked } from "./inquiry";

/** A question that is answered sooner needs none. */
const DELAY_MS = 1_000;
const GROWTH = 5;

/** The field of a request that says how much to play, its least useful value and its default. */
export interface Effort {
  key: string;
  least: number;
  usual: number;
}

/** `command` has the effort that was asked for as plain digits, however it was typed. */
export async function preview(
  asked: Asked,
  command: string,
  newEngine: () => Engine | undefined,
  show: (reply: Reply, asked: Asked, effort: number) => void,
): Promise<void> {
  if (!asked.effort) return;
  const { key, least, usual } = asked.effort;
  const whole = Number(new RegExp(` --${key} (\\d+)`).exec(command)?.[1] ?? usual);
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  let engine: Engine | undefined;
  for (let effort = least; 3 * effort <= whole; effort *= GROWTH) {
    engine ??= newEngine();
    const fields = { ...asked.request.fields, [key]: String(effort) };
    const request = { ...asked.request, fields };
    // Whatever is wrong with the question, its whole answer says so.
    const reply = await engine?.call("answer", asked.files, request).catch(() => undefined);
    if (!reply) return;
    show(reply, { ...asked, request }, effort);
  }
}
