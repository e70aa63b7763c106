import { render } from "preact";
import { loadVocabulary } from "./editor/checking";
import { App } from "./views/App";
import { followAddress } from "./work/address";

async function start(root: HTMLElement): Promise<void> {
  await followAddress();
  root.replaceChildren();
  render(<App />, root);
  await loadVocabulary();
  // Where the browser refuses it, only a reload needs the network.
  if ("serviceWorker" in navigator)
    await navigator.serviceWorker.register("offline.js").catch(() => undefined);
}

const root = document.getElementById("app");
if (root) void start(root);
