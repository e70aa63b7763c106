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
  const { adoption, example } = reply.sequel;
  const [typed, setTyped] = useState<string>();
  const trial = typed ?? String(example?.trial ?? 1);
  const { file, files } = asked.request.fields;
  if (!adoption && !Array.isArray(files)) return null;

  const watcher = (label: string, how: string, path: string, added = {}): JSX.Element => {
    const watch = (): void => {
      const played = { ...asked, files: { ...asked.files, ...added } };
      watchTrial(inquiry, played, `Trial ${trial}, ${how}`, {
        trial: trial.trim() || "1",
        file: path,
      });
      revealAnswer();
    };
    return (
      <button key={path} onClick={watch}>
        {label}
      </button>
    );
  };
  const ofPolicy = (toml: string): JSX.Element[] => {
    const [path, text] = overlay(String(file), "exploited", toml);
    return [
      watcher("Watch it with the policy", "with the policy", path, { [path]: text }),
      watcher("Watch it without", "without the policy", String(file)),
    ];
  };
  const ofFile = (path: string): JSX.Element =>
    watcher(`Watch it under ${baseName(path)}`, `under ${baseName(path)}`, path);

  return (
    <div class="sequel">
      {adoption && (
        <button class="primary" onClick={() => adoptPolicy(adoption)}>
          Apply the policy
        </button>
      )}
      <label>
        Trial
        <input
          inputMode="numeric"
          value={trial}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {adoption ? ofPolicy(adoption) : [files ?? []].flat().map(String).map(ofFile)}
      {example && (
        <p>
          Trial {example.trial} is the first in which {example.measure} moves as it does on average.
        </p>
      )}
    </div>
  );
}
