import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../engine/client";
import { ask, linkTo } from "../questions/asking";
import type { Field } from "../questions/fields";
import { DUEL, type Question } from "../questions/table";
import { allFiles, inquiryOf, resetForm, valuesOf, work } from "../work/store";
import { Box } from "./Box";
import { revealAnswer } from "./revealing";

interface Shared {
  /** The inputs when the link was made. */
  of: unknown[];
  link?: string;
  message: string;
}

async function share(question: Question): Promise<Omit<Shared, "of">> {
  let link: string;
  try {
    link = await linkTo(question);
  } catch (thrown) {
    return { message: messageOf(thrown) };
  }
  try {
    await navigator.clipboard.writeText(link);
    return { link, message: "The link is copied. Its reader gets the same numbers." };
  } catch {
    return { link, message: "Copy this link. Its reader gets the same numbers." };
  }
}

export function QuestionForm({ question }: { question: Question }): JSX.Element {
  const values = valuesOf(question);
  const minor = question.fields.filter((field) => field.isMinor);
  const major = question.fields.filter((field) => !field.isMinor);
  const [isOpen, setOpen] = useState(false);
  const [shared, setShared] = useState<Shared>();
  const inUse = minor.filter(({ key, initial = "" }) => values[key] !== initial).length;
  const seed = inquiryOf(question).drawnSeed.value;
  const inputs = [JSON.stringify(values), allFiles.value, work.value.scenario, seed];
  const isShared = shared?.of.every((input, at) => input === inputs[at]);

  const boxes = (fields: Field[]): JSX.Element => (
    <div class="fields">
      {fields.map((field) => (
        <Box key={field.key} question={question} field={field} />
      ))}
    </div>
  );
  const submit = (event: Event): void => {
    event.preventDefault();
    void ask(question);
    revealAnswer();
  };
  const makeLink = async (): Promise<void> => {
    const made = await share(question);
    setShared({ ...made, of: inputs });
  };

  return (
    <form onSubmit={submit} noValidate>
      <p class="about">{question.about}</p>
      {[...new Set(major.map((field) => field.group))].map((group) => {
        const fields = boxes(major.filter((field) => field.group === group));
        return group ? (
          <fieldset key={group}>
            <legend>{group}</legend>
            {fields}
            {question.notes?.[group] && <p class="note">{question.notes[group]}</p>}
          </fieldset>
        ) : (
          fields
        );
      })}
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>More options{inUse > 0 && ` (${inUse} in use)`}</summary>
        {boxes(minor)}
      </details>
      <div class="actions">
        <button class="primary">{question.verb}</button>
        <button type="button" onClick={() => void makeLink()}>
          Share a link
        </button>
        {question === DUEL && (
          <button type="button" onClick={() => resetForm(question)}>
            Reset
          </button>
        )}
      </div>
      <div class="shared" role="status">
        {isShared && <p>{shared?.message}</p>}
        {isShared && shared?.link && (
          <input
            class="code"
            readOnly
            aria-label="Link"
            value={shared.link}
            onFocus={(event) => event.currentTarget.select()}
          />
        )}
      </div>
    </form>
  );
}
