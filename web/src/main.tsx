import { render } from "preact";
import { loadVocabulary } from "./editor/checking";
import { App } from "./views/App";
import { openLocation } from "./work/visiting";

async function start(root: HTMLElement): Promise<void> {
  await openLocation();
  addEventListener("hashchange", () => void openLocation());
  root.replaceChildren();
  render(<App />, root);
  await loadVocabulary();
}

const root = document.getElementById("app");
if (root) void start(root);
