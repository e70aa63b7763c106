import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { ask } from "../questions/asking";
import { DUEL } from "../questions/table";
import { valuesOf } from "../work/store";
import { Answer } from "./Answer";
import { QuestionForm } from "./QuestionForm";

const TYPING_MS = 150;

/** Only a duel that is sure to be quick starts by itself, since its values may be a stranger's. */
function isQuick(): boolean {
  const values = valuesOf(DUEL);
  return DUEL.fields.every(
    ({ key, quickUpTo }) => !values[key] || Math.abs(Number(values[key])) <= (quickUpTo ?? -1),
  );
}

export function DuelView(): JSX.Element {
  useEffect(() => {
    if (!isQuick()) return undefined;
    const timer = setTimeout(() => void ask(DUEL), TYPING_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(valuesOf(DUEL))]);

  return (
    <div class="form-and-answer">
      <section class="card">
        <h2>Who wins a fight?</h2>
        <QuestionForm question={DUEL} />
      </section>
      <Answer id={DUEL.id} question={DUEL} />
    </div>
  );
}
