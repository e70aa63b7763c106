// The part of the address after `#` is a link, if one is open, and then the place in the page, like
// `/duel` or `/scenario/sim/examples/risk.toml`. Each change of place is a step for Back.
import { batch, computed, effect } from "@preact/signals";
import { messageOf } from "../engine/client";
import { OF_A_SCENARIO } from "../questions/table";
import { decodeLink } from "./link";
import { isScenario } from "./paths";
import { VIEWS } from "./storage";
import { allFiles, change, complain, notice, openLink, openScenario, work } from "./store";
import { visit } from "./visiting";

const address = computed(() => {
  const { view, question, scenario } = work.value;
  const parts = view === "scenario" ? [view, question, ...scenario.split("/")] : [view];
  const place = parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/");
  return `#${openLink.value?.fragment ?? ""}/${place}`;
});

/** The address that the browser's history last heard of. */
let recorded: string | undefined;

function goTo([name, id, ...path]: string[]): void {
  const view = VIEWS.find((it) => it === name);
  const question = OF_A_SCENARIO.find((it) => it.id === id)?.id ?? work.value.question;
  const scenario = path.join("/");
  if (!view) throw new Error("This page has no view at that address.");
  if (view !== work.value.view || question !== work.value.question) change({ view, question });
  if (!scenario || scenario === work.value.scenario) return;
  if (!isScenario(scenario) || !Object.hasOwn(allFiles.value, scenario))
    throw new Error(
      `This browser has no file ${scenario}. To send a file to someone, press “Share a link”.`,
    );
  openScenario(scenario);
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  const [fragment = "", ...place] = hash.slice(1).split("/");
  const isOpen = recorded !== undefined && fragment === (openLink.value?.fragment ?? "");
  notice.value = undefined;
  const link =
    fragment && !isOpen
      ? await decodeLink(fragment).catch((thrown: unknown) => complain(messageOf(thrown)))
      : undefined;
  if (hash !== location.hash) return;
  // A damaged link stays in the address, where it can be mended.
  const isDamaged = fragment && !isOpen && !link;
  batch(() => {
    if (!isOpen) visit(link ? { fragment, link } : undefined);
    try {
      if (place.length > 0 && !isDamaged) goTo(place.map(decodeURIComponent));
    } catch (thrown) {
      complain(thrown instanceof URIError ? "This address is damaged." : messageOf(thrown));
    }
  });
  recorded = address.value;
  if (!isDamaged) history.replaceState(null, "", recorded);
}

function record(): void {
  if (recorded === undefined || recorded === address.value) return;
  recorded = address.value;
  history.pushState(null, "", recorded);
}

/** Opens what the address names, and from then on keeps the two in step. */
export async function followAddress(): Promise<void> {
  addEventListener("hashchange", () => void openAddress());
  await openAddress();
  effect(() => {
    // One press may change the place several times, and is still one step.
    if (address.value !== recorded) queueMicrotask(record);
  });
}
