import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Mark } from "../engine/types";
import { contents, vocabulary } from "./checking";
import { complete } from "./completion";
import { scenarioLanguage } from "./language";

interface Props {
  /** What tells this file from every other, a link's file of the same path among them. */
  identity: string;
  path: string;
  text: string;
  marks: Mark[] | undefined;
  /** The mark that the cursor was last sent to. */
  sought: { mark: Mark } | undefined;
  onChange: (text: string) => void;
  onAsk: () => void;
}

export function wordingOf({ cause, fix }: Mark): string {
  return fix ? `${cause}; ${fix}` : cause;
}

function diagnostic(mark: Mark, path: string, text: Text): Diagnostic[] {
  if (mark.place?.file !== path) return [];
  const line = text.line(Math.min(mark.place.line, text.lines));
  const from =
    line.from +
    Array.from(line.text)
      .slice(0, mark.place.column - 1)
      .join("").length;
  const to = Math.min(from + mark.place.length, text.length);
  return [{ from, to, severity: mark.severity, message: wordingOf(mark) }];
}

/** One change from `old` to `text`, which leaves alone the start and the end that they share. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

function extensions(latest: { current: Props }): Extension {
  const { path } = latest.current;
  const ask = (): boolean => {
    latest.current.onAsk();
    return true;
  };
  return [
    lineNumbers(),
    highlightActiveLineGutter(),
    history(),
    bracketMatching(),
    EditorView.lineWrapping,
    path.endsWith(".toml")
      ? [
          scenarioLanguage,
          autocompletion({ icons: false, override: [(it) => complete(it, contents.peek())] }),
        ]
      : [],
    // Tab is left to move the focus, unless a completion is on offer.
    keymap.of([
      { key: "Mod-Enter", run: ask },
      { key: "Tab", run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged && !state.doc.eq(state.toText(latest.current.text)))
        latest.current.onChange(state.doc.toString());
    }),
  ];
}

const KEPT_FIELDS = { history: historyField };
/** The text, cursor and undo of each file that has been on show. */
const left = new Map<string, unknown>();

function resumed(kept: unknown, latest: { current: Props }): EditorState {
  const config = { doc: latest.current.text, extensions: extensions(latest) };
  return kept ? EditorState.fromJSON(kept, config, KEPT_FIELDS) : EditorState.create(config);
}

export function Editor(props: Props): JSX.Element {
  const { identity, path, text, marks, sought } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const state = resumed(left.get(identity), latest);
    view.current = new EditorView({ state, parent: parent.current ?? undefined });
    return () => {
      left.set(identity, view.current?.state.toJSON(KEPT_FIELDS));
      view.current?.destroy();
    };
  }, [identity]);

  // The highlighting depends on the vocabulary, which may come while the first keys are typed.
  useLayoutEffect(() => {
    view.current?.setState(resumed(view.current.state.toJSON(KEPT_FIELDS), latest));
  }, [vocabulary.value]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    if (!state || state.doc.eq(state.toText(text))) return;
    // What another tab has typed is not for this one to undo.
    view.current?.dispatch({
      changes: difference(state.doc.toString(), state.toText(text).toString()),
      annotations: Transaction.addToHistory.of(false),
    });
  }, [identity, text]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    view.current?.dispatch(
      setDiagnostics(
        state,
        (marks ?? []).flatMap((it) => diagnostic(it, path, state.doc)),
      ),
    );
  }, [path, marks, vocabulary.value]);

  // An effect that waited for the next paint would lose the keys that are typed before it.
  useLayoutEffect(() => {
    const [found] =
      sought && view.current ? diagnostic(sought.mark, path, view.current.state.doc) : [];
    if (!found) return;
    view.current?.dispatch({
      selection: { anchor: found.from, head: found.to },
      scrollIntoView: true,
    });
    view.current?.focus();
  }, [sought]);

  return <div class="editor" ref={parent} />;
}
