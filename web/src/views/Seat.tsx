// A game in which the visitor has a seat. It shows only what their player knows.
import type { JSX } from "preact";
import { Choices } from "../game/Choices";
import { GameView } from "../game/GameView";
import { ask } from "../questions/asking";
import type { Inquiry } from "../questions/inquiry";
import type { Sitting } from "../questions/sitting";
import { PLAY } from "../questions/table";
import { summaryOf } from "../work/paths";
import { Refusal } from "./Refusal";
import { revealAnswer } from "./revealing";

export function Seat({ inquiry, sitting }: { inquiry: Inquiry; sitting: Sitting }): JSX.Element {
  const { asked, game, stop, slip, choicesMade } = sitting;
  const { next, player, remarks } = stop;
  const { file, seed } = asked.request.fields;
  const summary = summaryOf(asked.inputs?.files[String(file)] ?? "");
  const isOn = "choices" in next && (Boolean(slip) || inquiry.state.value === "working");
  const choose = (at: number): void => {
    inquiry.choose(at);
    revealAnswer();
  };
  const again = (): void => {
    void ask(PLAY);
    revealAnswer();
  };
  return (
    <div class="seat">
      <h2>You are {player}</h2>
      {isOn && <p class="about">{[summary, ...remarks].join(" ")}</p>}
      <GameView game={game} seat={isOn ? "playing" : "over"} />
      {"errors" in next && <Refusal trouble={{ message: "", errors: next.errors }} />}
      {isOn ? (
        <Choices player={player} offer={next} choose={slip && choose} />
      ) : (
        <div class="choices">
          {"result" in next && (
            <b role="status">
              The game is {next.isFinished ? "over" : "cut short"}. {next.result}{" "}
              {choicesMade === 0 && `${player} never had a choice to make.`}
            </b>
          )}
          <div>
            <button class="primary" onClick={again}>
              Play again
            </button>
            <span>This game had the seed {seed}.</span>
          </div>
        </div>
      )}
    </div>
  );
}
