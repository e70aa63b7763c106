// Shows the page that `--html` writes. A shadow root keeps its styles and the site's apart.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import STYLE from "../style/report.css" with { type: "text" };

/** A longer page would hold up the browser while it is laid out. */
const MOST_CHARACTERS = 1_500_000;

interface Props {
  html: string;
  /** Whether more trials are on their way. */
  isGrowing: boolean;
  /** Whether its form or its files have changed since. */
  isDimmed: boolean;
  hidesStory: boolean;
  /** Puts a note in the page's words. */
  reword: (text: string) => string;
  /** `cell` is the trial's row in its table, which in a sweep has a row for each cell. */
  onTrial?: (trial: string, cell: number) => void;
  /** These go under the finding. */
  children?: ComponentChildren;
}

function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function linkTrials(page: Document, onTrial: NonNullable<Props["onTrial"]>): void {
  const link = (trial: string, cell: number): HTMLElement => {
    const button = element("button", "trial", `trial ${trial}`);
    button.title = "Watch this game";
    button.onclick = () => onTrial(trial, cell);
    return button;
  };
  for (const figure of page.querySelectorAll("td.figure span")) {
    const [, trial] = /^\(trial (\d+)\)$/.exec(figure.textContent) ?? [];
    const row = figure.closest("tr");
    if (trial && row) figure.replaceChildren("(", link(trial, row.sectionRowIndex), ")");
  }
  // An audit's findings name trials too, and it ends with the command that plays them.
  for (const finding of page.querySelectorAll("main > p")) {
    const [, text, trial] = /^(.* Watch )trial (\d+)\.$/s.exec(finding.textContent) ?? [];
    if (text && trial) finding.replaceChildren(text, link(trial, 0), ".");
  }
  for (const heading of page.querySelectorAll("h2"))
    if (heading.textContent === "To watch trial N")
      for (const part of [heading.nextElementSibling, heading]) part?.remove();
}

/** A page's finding and its warnings, which come straight after it. */
function headOf(html: string): string {
  const last = Math.max(html.indexOf("</p>"), html.lastIndexOf('<p class="warning">'));
  return html.slice(0, Math.min(html.indexOf("</p>", last), MOST_CHARACTERS));
}

function fitted({ html, isGrowing, hidesStory, reword, onTrial }: Props): Node[] {
  const isLong = html.length > MOST_CHARACTERS;
  const page = new DOMParser().parseFromString(isLong ? headOf(html) : html, "text/html");
  const finding = page.querySelector(".finding");
  if (isLong)
    finding?.parentElement?.append(
      element(
        "p",
        "warning",
        "This report is too long to show here. Download it to read the rest.",
      ),
    );
  for (const warning of page.querySelectorAll(".warning")) {
    if (isGrowing && warning.textContent.startsWith("PARTIAL")) warning.remove();
  }
  const story = page.querySelector(".story");
  if (hidesStory) for (const part of [story?.previousElementSibling, story]) part?.remove();
  for (const note of page.querySelectorAll("main > :is(p, h2), .notes li"))
    note.textContent = reword(note.textContent);
  if (onTrial) linkTrials(page, onTrial);
  ([...page.querySelectorAll(".warning")].at(-1) ?? finding)?.after(element("slot", ""));
  // They are what a referee is checked for, so they go before the game.
  const interventions = [...page.querySelectorAll("h2")].find(
    (it) => it.textContent === "Interventions",
  );
  if (interventions)
    page.querySelector("slot")?.before(interventions, interventions.nextElementSibling ?? "");
  // The site has the first level of heading, and the landmarks.
  for (const heading of page.querySelectorAll("h1, h2, h3"))
    heading.ariaLevel = String(Number(heading.tagName[1]) + 1);
  const inside = (tag: string): Node[] => [...(page.querySelector(tag)?.childNodes ?? [])];
  const style = element("style", "", ...inside("style"), STYLE);
  return [style, ...inside("main"), element("div", "provenance", ...inside("footer"))];
}

export function Report(props: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    root?.replaceChildren(...fitted(props));
  }, [props.html, props.isGrowing]);
  return (
    <div class={props.isDimmed ? "report dimmed" : "report"} ref={host}>
      {props.children}
    </div>
  );
}
