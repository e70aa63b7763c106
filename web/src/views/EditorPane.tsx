// The open scenario's files, the editor and its errors.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { contents, outlineOf } from "../editor/checking";
import { Editor, wordingOf } from "../editor/Editor";
import type { Mark } from "../engine/types";
import { ask, readBy } from "../questions/asking";
import { scenariosOf } from "../questions/request";
import { discard, openChosen, startScenario } from "../work/files";
import { baseName, isScenario, only, withAllNamed } from "../work/paths";
import {
  addressOf,
  allFiles,
  change,
  openScenario,
  scenarioQuestion,
  valuesOf,
  work,
  writeFiles,
} from "../work/store";
import { downloadScenario } from "../work/transfer";
import { FileButton } from "./choosing";
import { revealAnswer } from "./revealing";

const TYPING_MS = 250;
const MOST_MARKS = 100;

interface Checked {
  /** The scenarios that were checked, one a line. */
  roots: string;
  paths: string[];
  marks: Mark[];
}

/** Checks some scenarios whenever typing pauses. */
function useChecked(roots: string[]): Checked | undefined {
  const [checked, setChecked] = useState<Checked>();
  const key = roots.join("\n");
  useEffect(() => {
    const latest = new AbortController();
    const check = async (): Promise<void> => {
      const outlines = await Promise.all(roots.map((path) => outlineOf(allFiles.value, path)));
      if (latest.signal.aborted) return;
      // A file that two scenarios include has its errors found twice.
      const marks = new Map(
        outlines.flatMap((it) => it.marks).map((mark) => [JSON.stringify(mark), mark]),
      );
      contents.value = outlines[0]?.contents ?? contents.value;
      // An error may hide a file's includes, whose tabs must not come and go as it is typed.
      const earlier = checked?.roots === key ? checked.paths : [];
      const isBroken = outlines.some((it) => !it.contents);
      const hidden = isBroken ? [...earlier, ...withAllNamed(allFiles.value, roots)] : [];
      const paths = [...new Set([...hidden, ...outlines.flatMap((it) => it.paths)])];
      setChecked({ roots: key, paths, marks: [...marks.values()].slice(0, MOST_MARKS) });
    };
    const timer = setTimeout(() => void check(), checked?.roots === key ? TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      latest.abort();
    };
  }, [key, allFiles.value]);
  return checked?.roots === key ? checked : undefined;
}

function Problems({
  marks,
  onSeek,
}: {
  marks: Mark[] | undefined;
  onSeek: (mark: Mark) => void;
}): JSX.Element {
  return (
    <div class="problems" role="status">
      {!marks && <p>Checking…</p>}
      {marks?.length === 0 && <p class="good">✓ No errors</p>}
      {marks?.map((mark, at) => (
        <button key={at} class={mark.severity} onClick={() => onSeek(mark)}>
          <b>
            {mark.severity === "error" ? "Error" : "Warning"}
            {mark.place?.file && ` in ${baseName(mark.place.file)}, line ${mark.place.line}`}:
          </b>{" "}
          {wordingOf(mark)}
        </button>
      ))}
    </div>
  );
}

export function EditorPane(): JSX.Element {
  const question = scenarioQuestion.value;
  const { scenario, shown = scenario, files } = work.value;
  const roots = [...new Set([scenario, ...scenariosOf(question, valuesOf(question), scenario)])];
  const ofQuestion = useChecked(roots);
  const [sought, setSought] = useState<{ mark: Mark }>();
  const path = shown in allFiles.value ? shown : scenario;
  // A file that the question does not read is checked by itself, while it is on show.
  const isApart = ofQuestion && !roots.includes(path) && !ofQuestion.paths.includes(path);
  const alone = useChecked(isApart && isScenario(path) ? [path] : []);
  const checked = isApart ? alone : ofQuestion;
  const paths = [...new Set([...roots, ...(ofQuestion?.paths ?? []), path])].filter(
    (it) => it in allFiles.value,
  );
  const label = (it: string): string =>
    paths.filter((other) => baseName(other) === baseName(it)).length > 1 ? it : baseName(it);
  const seek = (mark: Mark): void => {
    change({ shown: mark.place?.file ?? path });
    setSought({ mark });
  };
  const save = async (): Promise<void> => {
    const read = await readBy(question, { ...valuesOf(question), file: "" });
    // No file of the visitor's that has a tab is left behind.
    const inTabs = withAllNamed(
      allFiles.value,
      paths.filter((it) => it in files && !(it in read.files)),
    );
    await downloadScenario(scenario, { ...read.files, ...only(allFiles.value, inTabs) });
  };

  return (
    <section class="card editing" aria-label="Editor">
      <div class="toolbar">
        <button onClick={startScenario}>New</button>
        <FileButton label="Open" multiple onChosen={(chosen) => void openChosen(chosen)} />
        <button onClick={() => void save()}>Download</button>
        {path in files && (
          <button onClick={() => discard(path)}>
            {path in SHIPPED_FILES ? "Restore" : "Delete"}
          </button>
        )}
      </div>
      <nav class="tabs files" aria-label="Files">
        {paths.map((it) => (
          <button
            key={it}
            aria-current={it === path}
            title={it}
            onClick={() => change({ shown: it })}
          >
            {label(it)}
          </button>
        ))}
      </nav>
      <Editor
        identity={addressOf(path).join("\n")}
        path={path}
        text={allFiles.value[path] ?? ""}
        marks={checked?.marks}
        sought={sought}
        onChange={(text) => writeFiles({ [path]: text })}
        onAsk={() => {
          void ask(question);
          revealAnswer();
        }}
      />
      {isApart && (
        <div class="banner apart">
          <p>
            “{question.verb}” does not read this file
            {isScenario(path) ? "." : ", and it is checked only with a scenario that names it."}
          </p>
          {isScenario(path) && <button onClick={() => openScenario(path)}>Ask about it</button>}
        </div>
      )}
      {(!isApart || isScenario(path)) && <Problems marks={checked?.marks} onSeek={seek} />}
    </section>
  );
}
