import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Work } from "../work/storage";
import { change, isLinkChanged, notice, openLink, visits, work } from "../work/store";
import { keepLink, leaveLink, showAsSent } from "../work/visiting";
import { DuelView } from "./DuelView";
import { HomeView } from "./HomeView";
import { RefereeView } from "./RefereeView";
import { ScenarioView } from "./ScenarioView";

const VIEWS: Record<Work["view"], { name: string; View: () => JSX.Element }> = {
  home: { name: "Sconce", View: HomeView },
  duel: { name: "Duel", View: DuelView },
  scenario: { name: "Scenarios", View: ScenarioView },
  referee: { name: "Referee", View: RefereeView },
};

function LinkBanner(): JSX.Element {
  const isChanged = isLinkChanged.value;
  return (
    <div class="banner">
      <p>
        You are reading a shared link.{" "}
        {isChanged ? (
          <b>You have changed it, so its numbers may not be the sender's.</b>
        ) : (
          "Your own work is untouched."
        )}
      </p>
      {isChanged && <button onClick={showAsSent}>Show it as sent</button>}
      <button onClick={keepLink}>Keep a copy</button>
      <button onClick={leaveLink}>Back to my work</button>
    </div>
  );
}

export function App(): JSX.Element {
  const shown = work.value.view;
  const { View } = VIEWS[shown];
  const banner = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    banner.current?.scrollIntoView({ block: "nearest" });
  }, [notice.value?.text]);
  return (
    <>
      <header class="masthead">
        <h1>
          <button onClick={() => change({ view: "home" })}>
            <img src="icon.svg" alt="" width="30" height="30" />
            {VIEWS.home.name}
          </button>
        </h1>
        {shown !== "home" && <p>What does a rule do, before it is adopted?</p>}
        <nav aria-label="Views">
          {(Object.keys(VIEWS) as Work["view"][]).slice(1).map((view) => (
            <button
              key={view}
              aria-current={view === shown && "page"}
              onClick={() => change({ view })}
            >
              {VIEWS[view].name}
            </button>
          ))}
          <a href="manual/README.html" target="_blank">
            Manual
          </a>
        </nav>
      </header>
      <main>
        {notice.value && (
          <div
            ref={banner}
            class={notice.value.isBad ? "banner bad" : "banner"}
            role={notice.value.isBad ? "alert" : "status"}
          >
            <p>{notice.value.text}</p>
            <button onClick={() => (notice.value = undefined)}>Dismiss</button>
          </div>
        )}
        {openLink.value && <LinkBanner />}
        <View key={visits.value} />
      </main>
      <footer class="colophon">
        The rules are from two B Nomic proposals, Wonko's p188 and BobTHJ's “A New Look at Levels”.
        Everything runs in this browser, and nothing is sent anywhere.{" "}
        <a href="manual/README.html" target="_blank">
          Manual
        </a>{" "}
        · <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
