// Brings what the visitor asked for into view. It may start below the form, or come much later.

/** In the order of their claim to be seen. */
const PARTS = [".verdict", ".trouble", ".progress", ".seat", ".game", ".remark"];

let isAwaited = false;

/** The answer is followed until the visitor does something else. */
export function revealAnswer(): void {
  isAwaited = true;
  requestAnimationFrame(followAnswer);
}

/** On a phone, the form of a scenario's question is below its editor. */
export function revealQuestion(): void {
  requestAnimationFrame(() => document.querySelector("form")?.scrollIntoView({ block: "nearest" }));
}

export function followAnswer(): void {
  const answer = isAwaited ? document.querySelector(".answer") : null;
  const part = PARTS.map((it) => answer?.querySelector(it)).find(Boolean);
  const finding = answer?.querySelector(".report")?.shadowRoot?.querySelector(".finding");
  (part ?? finding)?.scrollIntoView({ block: "nearest" });
}

for (const type of ["pointerdown", "keydown", "wheel"])
  addEventListener(type, () => (isAwaited = false), { capture: true, passive: true });
