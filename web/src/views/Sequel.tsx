// What can be done with an answer: to watch one of its trials, or to apply its policy.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Reply } from "../engine/types";
import { watchTrial } from "../questions/asking";
import type { Asked, Inquiry } from "../questions/inquiry";
import { adoptPolicy, overlay } from "../work/files";
import { baseName } from "../work/paths";
import { revealAnswer } from "./revealing";

interface Props {
  inquiry: Inquiry;
  asked: Asked;
  reply: Reply;
}

export function Sequel({ inquiry, asked, reply }: Props): JSX.Element | null {
  const { adoptions, replay, example } = reply.sequel;
  const [typed, setTyped] = useState<string>();
  const trial = typed ?? String(example?.trial ?? 1);
  const { file, files } = asked.request.fields;
  if (adoptions.length === 0 && !replay && !Array.isArray(files)) return null;

  const watcher = (
    label: string,
    how: string,
    path: string,
    added = {},
    set: string[] = [],
  ): JSX.Element => {
    const watch = (): void => {
      const played = { ...asked, files: { ...asked.files, ...added } };
      watchTrial(inquiry, played, `Trial ${trial}, ${how}`, {
        trial: trial.trim() || "1",
        file: path,
        set,
      });
      revealAnswer();
    };
    return (
      <button key={label} onClick={watch}>
        {label}
      </button>
    );
  };
  const whose = (player: string): string => (replay ? `${player}'s policy` : "the policy");
  const ofPolicy = ({ player, toml }: (typeof adoptions)[number]): JSX.Element => {
    const [path, text] = overlay(String(file), "exploited", toml);
    const how = `with ${whose(player)}`;
    return watcher(`Watch it ${how}`, how, path, { [path]: text });
  };
  const ofFile = (path: string): JSX.Element =>
    watcher(`Watch it under ${baseName(path)}`, `under ${baseName(path)}`, path);

  return (
    <div class="sequel">
      {adoptions.map(({ player, toml }) => (
        <button class="primary" key={player} onClick={() => adoptPolicy(toml)}>
          Apply {whose(player)}
        </button>
      ))}
      <label>
        Trial
        <input
          inputMode="numeric"
          value={trial}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {replay &&
        watcher("Watch it among equals", "as the audit played it", String(file), {}, replay)}
      {adoptions.map(ofPolicy)}
      {adoptions.length > 0 && watcher("Watch it without", "without the policy", String(file))}
      {[files ?? []].flat().map(String).map(ofFile)}
      {example && (
        <p>
          Trial {example.trial} is the first in which {example.measure} moves as it does on average.
        </p>
      )}
    </div>
  );
}
