// One field of a form.
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { contents } from "../editor/checking";
import { settingsAt } from "../questions/blame";
import type { Field } from "../questions/fields";
import { flawIn, linesOf } from "../questions/request";
import type { Question } from "../questions/table";
import { startProposal } from "../work/files";
import { allFiles, inquiryOf, setValue, valuesOf, work } from "../work/store";

interface Props {
  field: Field;
  value: string;
  set: (value: string) => void;
}

type Typed = { currentTarget: { value: string } };

function otherScenarios(): string[] {
  return Object.keys(allFiles.value)
    .filter((path) => path.endsWith(".toml") && path !== work.value.scenario)
    .sort();
}

function Proposals({ field, value, set }: Props): JSX.Element {
  const chosen = linesOf(value);
  const add = (path: string): void => set([...chosen, path].join("\n"));
  return (
    <fieldset class="field whole proposals">
      <legend>{field.label}</legend>
      {chosen.map((path) => (
        <span class="chip" key={path}>
          {path}
          <button
            type="button"
            aria-label={`Leave out ${path}`}
            onClick={() => set(chosen.filter((it) => it !== path).join("\n"))}
          >
            ✕
          </button>
        </span>
      ))}
      <button type="button" onClick={() => add(startProposal())}>
        Write a proposal
      </button>
      <select
        aria-label="Add a file as a proposal"
        value=""
        onChange={(event) => add(event.currentTarget.value)}
      >
        <option value="">or add a file…</option>
        {otherScenarios()
          .filter((path) => !chosen.includes(path))
          .map((path) => (
            <option key={path}>{path}</option>
          ))}
      </select>
    </fieldset>
  );
}

function offered({ offers }: Field): string[] {
  const { measures = [], names = [] } = contents.value ?? {};
  if (offers === "measures") return measures;
  return offers ? names.filter(({ kind }) => kind === "player").map(({ name }) => name) : [];
}

/** The arrow keys count up and down. */
function stepBy(event: KeyboardEvent, { field, value, set }: Props): void {
  const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  const number = Number(value || field.initial || field.example);
  if (!sign || Number.isNaN(number)) return;
  event.preventDefault();
  set(String(number + sign * (field.step ?? 1)));
}

function Control({
  field,
  value,
  set,
  id,
  isWrong,
}: Props & { id: string; isWrong: boolean }): JSX.Element {
  const shared = { id, value, onInput: (event: Typed) => set(event.currentTarget.value) };
  const typed = {
    ...shared,
    placeholder: field.example,
    spellcheck: false,
    autocapitalize: "off" as const,
  };
  if (field.kind === "lines")
    return <textarea class="code" rows={Math.min(6, value.split("\n").length)} {...typed} />;
  // A box of the type "number" would drop some keys, and pass off what it cannot read as empty.
  if (field.kind === "number") {
    return (
      <input
        autocomplete="off"
        aria-invalid={isWrong}
        aria-describedby={isWrong ? `${id}-flaw` : undefined}
        onKeyDown={(event) => stepBy(event, { field, value, set })}
        {...typed}
      />
    );
  }
  if (field.kind === "text") {
    return (
      <>
        <input list={`${id}-offers`} autocomplete="off" {...typed} />
        {field.offers && (
          <datalist id={`${id}-offers`}>
            {offered(field).map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        )}
      </>
    );
  }
  const choices = field.choices
    ? Object.entries(field.choices)
    : [["", "the open one"], ...otherScenarios().map((path) => [path, path])];
  return (
    <select {...shared}>
      {choices.map(([choice, name]) => (
        <option key={choice} value={choice}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Box({ question, field }: { question: Question; field: Field }): JSX.Element {
  const id = useId();
  const value = valuesOf(question)[field.key] ?? "";
  const set = (typed: string): void => setValue(question, field.key, typed);
  if (field.kind === "files") return <Proposals {...{ field, value, set }} />;
  if (field.kind === "flag") {
    return (
      <label class="flag">
        <input
          type="checkbox"
          checked={Boolean(value)}
          onChange={(event) => set(event.currentTarget.checked ? "yes" : "")}
        />
        {field.label}
      </label>
    );
  }
  const refusal = inquiryOf(question).trouble.value?.message ?? "";
  const isRefused = settingsAt(refusal, question).includes(field);
  const flaw = flawIn(field, value) ?? (isRefused ? "The rules do not allow this." : undefined);
  return (
    <>
      <div class={`field ${field.kind === "lines" ? "whole" : field.kind}`}>
        <label for={id}>{field.label}</label>
        <Control {...{ field, value, set, id }} isWrong={Boolean(flaw)} />
      </div>
      {flaw && (
        <p class="flaw" id={`${id}-flaw`}>
          {field.label}: {flaw}
        </p>
      )}
    </>
  );
}
