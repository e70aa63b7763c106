// The first screen: what Sconce is for, and the ways in.
import type { JSX } from "preact";
import { ask } from "../questions/asking";
import { PLAY } from "../questions/table";
import { change, inquiryOf, openScenario } from "../work/store";
import { revealAnswer, revealQuestion } from "./revealing";

const RULE = `[abilities.Vampirism]
on.deal_damage = ["health += floor(amount / 2)"]`;

function audit(): void {
  change({ view: "scenario", question: "audit" });
  revealQuestion();
}

/** A game that is under way goes on. */
function play(): void {
  openScenario("examples/hidden-hands.toml");
  change({ view: "scenario", question: PLAY.id });
  if (!inquiryOf(PLAY).sitting.value?.slip) void ask(PLAY);
  revealAnswer();
}

const WAYS_IN: { name: string; about: string; go: () => void }[] = [
  {
    name: "Try a rule",
    about: "Edit a scenario, watch it played, and see who gains over thousands of games.",
    go: () => change({ view: "scenario" }),
  },
  {
    name: "Audit a game",
    about: "Let the machine play it many times, and learn what is wrong with its rules.",
    go: audit,
  },
  {
    name: "Play against the machine",
    about: "Take a seat in a short game of secret cards, or in any game that you write.",
    go: play,
  },
  {
    name: "Work out a fight",
    about: "Change a fighter or a rule of combat, and get the exact odds at once.",
    go: () => change({ view: "duel" }),
  },
  {
    name: "Check a referee",
    about: "Replay a published game, and see whether its dice were fair.",
    go: () => change({ view: "referee" }),
  },
];

export function HomeView(): JSX.Element {
  return (
    <div class="home">
      <h2>Find out what a rule does, before it is adopted</h2>
      <p>
        Sconce plays B Nomic, a game whose players amend its rules, and any new rule that you write.
        It tells you who gains, who loses, and whether there is a loophole.{" "}
        <a href="manual/README.html" target="_blank">
          Read the manual
        </a>{" "}
        for a tutorial.
      </p>
      <ul>
        {WAYS_IN.map(({ name, about, go }, at) => (
          <li class="card" key={name}>
            <button class={at === 0 ? "primary" : ""} onClick={go}>
              {name}
            </button>
            <p>{about}</p>
          </li>
        ))}
      </ul>
      <h3>A rule is a few lines of text</h3>
      <p>This one heals a player by half of the damage that they deal.</p>
      <pre>{RULE}</pre>
      <h3>The game in brief</h3>
      <p>
        Players move about a House and fight with dice, one period at a time. Each has three{" "}
        <i>meters</i>: Health, Calm and Alertness. A low meter weakens them, and a full one makes
        them stronger. Points buy Levels, and each Level holds an Ability, such as <i>Savage</i>,
        for half a point more damage, or <i>Resiliance</i>, for 2 more maximum Health.
      </p>
    </div>
  );
}
