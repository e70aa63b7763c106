import type { JSX } from "preact";
import { type Form, plainly } from "../questions/blame";
import type { Trouble } from "../questions/inquiry";

/** The engine puts names and the visitor's own text in backticks. */
export function Worded({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

export function Refusal({ trouble, form }: { trouble: Trouble; form?: Form }): JSX.Element {
  return (
    <div class="trouble" role="alert">
      {trouble.command && (
        <>
          <p>
            This is too large for a browser. Download the files, and run this on your own machine
            instead:
          </p>
          <pre>{trouble.command}</pre>
        </>
      )}
      {plainly(trouble, form).map((text, at) => (
        <p key={at}>
          <Worded text={text} />
        </p>
      ))}
    </div>
  );
}
