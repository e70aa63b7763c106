// The progress of a question, and then its report or its error.
import type { ComponentChildren, JSX } from "preact";
import type { Reply } from "../engine/types";
import { GameView } from "../game/GameView";
import { isOutdated, watchTrial } from "../questions/asking";
import { boxesNamed } from "../questions/blame";
import type { Inquiry, Trouble } from "../questions/inquiry";
import type { Question } from "../questions/table";
import { valuesOf } from "../work/store";
import { download } from "../work/transfer";
import { Report } from "./Report";

function Progress({ inquiry }: { inquiry: Inquiry }): JSX.Element {
  const { done = 0, total } = inquiry.progress.value ?? {};
  return (
    <div class="progress">
      {total ? (
        <progress aria-label="Progress" value={done} max={total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <span>
        {total ? `${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "Working…"}
      </span>
      <button onClick={() => inquiry.stop()}>Stop</button>
    </div>
  );
}

function Refusal({ message, command, question }: Trouble & { question?: Question }): JSX.Element {
  const boxes = question && boxesNamed(message, question, valuesOf(question));
  return (
    <div class="trouble" role="alert">
      {command && (
        <>
          <p>
            This is too large for a browser. Download the files, and run this on your own machine
            instead:
          </p>
          <pre>{command}</pre>
        </>
      )}
      <pre>{message}</pre>
      {boxes && <p>{boxes}</p>}
    </div>
  );
}

function Downloads({ reply, job }: { reply: Reply; job: string }): JSX.Element {
  const forms = { HTML: reply.html, JSON: reply.json, CSV: reply.csv };
  return (
    <div class="downloads">
      Download as
      {Object.entries(forms).map(([form, contents]) => (
        <button
          key={form}
          onClick={() => download(`sconce-${job}.${form.toLowerCase()}`, contents)}
        >
          {form}
        </button>
      ))}
    </div>
  );
}

/** On a small screen the answer starts below the form, out of sight. */
export function revealAnswer(): void {
  const top = document.querySelector(".answer")?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.75) scrollBy({ top: top - innerHeight / 2 });
}

const SPOKEN = { idle: "", working: "Working.", stopped: "Stopped.", ended: "Done." };

export function Answer({
  inquiry,
  question,
  banner,
  children,
}: {
  inquiry: Inquiry;
  question?: Question;
  banner?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const trial = inquiry.trial.value;
  if (trial) {
    const way = (
      <div class="banner">
        <p>{trial.name}, as the study played it.</p>
        <button onClick={() => inquiry.leaveTrial()}>Back to the study</button>
      </div>
    );
    return <Answer inquiry={trial.story} banner={way} />;
  }
  const [state, trouble] = [inquiry.state.value, inquiry.trouble.value];
  const { reply, asked } = inquiry.result.value ?? {};
  const isWorking = state === "working";
  const isOld = (!isWorking || asked?.isStudy) && asked && question && isOutdated(asked, question);
  return (
    <section class="card answer" aria-label="Answer" data-state={state}>
      <p class="unseen" role="status">
        {SPOKEN[state]}
      </p>
      {banner}
      {isWorking && <Progress inquiry={inquiry} />}
      {state === "stopped" && <p class="remark">You stopped the work.</p>}
      {state === "idle" && (
        <p class="empty">
          {question
            ? `Press “${question.verb}”, and the answer appears here.`
            : "The verdict appears here."}
        </p>
      )}
      {trouble && <Refusal {...trouble} question={question} />}
      {children}
      {reply && asked && (
        <>
          {isOld && (
            <p class="remark outdated">
              Something has changed since this answer. Ask again to bring it up to date.
            </p>
          )}
          {reply.faults.length > 0 && <Refusal message={reply.faults.join("\n")} />}
          {reply.remarks.map((remark) => (
            <p class="remark" key={remark}>
              {remark}
            </p>
          ))}
          <Report
            html={reply.html}
            isGrowing={isWorking}
            hidesStory={reply.game?.cut === null}
            onTrial={
              asked.isStudy
                ? (trial, cell) => {
                    watchTrial(inquiry, asked, trial, reply.cells[cell] ?? []);
                    scrollTo(0, 0);
                    revealAnswer();
                  }
                : undefined
            }
          >
            {reply.game && <GameView game={reply.game} />}
          </Report>
          {!isWorking && <Downloads reply={reply} job={asked.request.job} />}
        </>
      )}
    </section>
  );
}
