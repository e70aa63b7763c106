// The legal actions of the visitor's player, as buttons.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Offer } from "../engine/types";

const ASKING = { business: "may do some business first", pick: "may", answer: "is asked" };

/** Choices that differ only in their last argument share a row, and have it as their label. */
function rowsOf(choices: string[]): Map<string, { at: number; label: string }[]> {
  const rows = new Map<string, { at: number; label: string }[]>();
  choices.forEach((choice, at) => {
    const words = choice.replace(/^perform /, "");
    const [, head = "", label = words] = /^(.* with .*) = (.*)$/s.exec(words) ?? [];
    rows.set(head, rows.get(head) ?? []);
    rows.get(head)?.push({ at, label });
  });
  return rows;
}

interface Props {
  player: string;
  offer: Offer;
  /** There is none while the game plays on. */
  choose?: (at: number) => void;
}

export function Choices({ player, offer, choose }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  // The button that was pressed may be gone, and the keyboard's place with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) box.current?.focus({ preventScroll: true });
  }, [offer]);
  return (
    <div class="choices" role="group" aria-label="Your choices" tabIndex={-1} ref={box}>
      <b role="status">{choose ? `${player} ${ASKING[offer.kind]}:` : "The others are playing…"}</b>
      {[...rowsOf(offer.choices)].map(([head, row]) => (
        <div key={head}>
          {head && <span>{head}</span>}
          {row.map(({ at, label }) => (
            <button
              key={at}
              aria-label={offer.choices[at]}
              aria-disabled={!choose}
              onClick={() => choose?.(at)}
            >
              {label}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}
