import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ask, isOutdated } from "../questions/asking";
import { numberIn } from "../questions/request";
import { DUEL } from "../questions/table";
import { inquiryOf, valuesOf } from "../work/store";
import { Answer } from "./Answer";
import { QuestionForm } from "./QuestionForm";

const TYPING_MS = 150;

/** Only a duel that is sure to be quick starts by itself, since its values may be a stranger's. */
function isQuick(): boolean {
  const values = valuesOf(DUEL);
  return DUEL.fields.every((field) => {
    const typed = values[field.key]?.trim() ?? "";
    if (field.kind !== "number") return !typed || field.key === "seed";
    // A word is a number of the rules' own, and anything else is refused at once.
    return !(Math.abs(Number(numberIn(field, typed))) > (field.quickUpTo ?? 0));
  });
}

/** On a phone the answer is below the form, so its first sentence is shown beside the boxes too. */
function Glance(): JSX.Element | null {
  const { reply, asked } = inquiryOf(DUEL).result.value ?? {};
  if (!reply || !asked || !isQuick() || isOutdated(asked, DUEL)) return null;
  const page = new DOMParser().parseFromString(reply.html, "text/html");
  return (
    <p class="glance" aria-hidden="true">
      {page.querySelector(".finding")?.textContent}
    </p>
  );
}

export function DuelView(): JSX.Element {
  const inquiry = inquiryOf(DUEL);
  const typed = JSON.stringify(valuesOf(DUEL));
  const answered = useRef(typed);
  useEffect(() => {
    const isNew = answered.current !== typed;
    answered.current = typed;
    if (!isQuick()) {
      if (isNew) inquiry.clear();
      return undefined;
    }
    const timer = setTimeout(() => void ask(DUEL, true), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <div class="form-and-answer">
      <section class="card">
        <h2>Who wins a fight?</h2>
        <QuestionForm question={DUEL} />
        <Glance />
      </section>
      <Answer inquiry={inquiry} question={DUEL} />
    </div>
  );
}
