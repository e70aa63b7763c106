// The progress of a question, and then its report or its error.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Reply } from "../engine/types";
import { GameView } from "../game/GameView";
import { isOutdated, watchTrial } from "../questions/asking";
import { noteWithoutFlags, withoutFlags } from "../questions/blame";
import type { Inquiry, Progress, Trouble } from "../questions/inquiry";
import type { Question } from "../questions/table";
import { valuesOf } from "../work/store";
import { download } from "../work/transfer";
import { Refusal, Worded } from "./Refusal";
import { Report } from "./Report";
import { followAnswer, revealAnswer } from "./revealing";
import { Seat } from "./Seat";
import { Sequel } from "./Sequel";

/** Like "120 of 400", or nothing before the first step. */
function counted({ done, total, unit }: Progress = { done: 0, total: 0 }): string {
  const count = (number: number): string => number.toLocaleString("en");
  const steps = total > 0 ? `${count(done)} of ${count(Math.max(done, total))}` : count(done);
  return done + total > 0 ? `${steps} ${unit ?? ""}`.trim() : "";
}

function ProgressBar({ inquiry }: { inquiry: Inquiry }): JSX.Element {
  const [progress, isStopping] = [inquiry.progress.value, inquiry.isStopping.value];
  return (
    <div class="progress">
      {progress?.total && !isStopping ? (
        <progress aria-label="Progress" value={progress.done} max={progress.total} />
      ) : (
        <progress key="endless" aria-label="Progress" />
      )}
      <span>{isStopping ? "Stopping…" : counted(progress) || "Working…"}</span>
      <button onClick={() => inquiry.stop()}>{isStopping ? "Stop at once" : "Stop"}</button>
    </div>
  );
}

function Stopped({ inquiry }: { inquiry: Inquiry }): JSX.Element {
  const steps = counted(inquiry.progress.value);
  return (
    <p class="remark">You stopped the work{steps && ` after ${steps},`} before it had a result.</p>
  );
}

function withoutFixes(trouble: Trouble): Trouble {
  return { ...trouble, errors: trouble.errors?.map((error) => ({ ...error, fix: null })) };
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

const SPOKEN = { idle: "", working: "Working.", stopped: "Stopped.", ended: "Done." };

export function Answer({
  inquiry,
  question,
  banner,
  children,
  isAdvised,
}: {
  inquiry: Inquiry;
  question?: Question;
  banner?: ComponentChildren;
  children?: ComponentChildren;
  /** Whether `children` say what to do about an error, in place of the engine. */
  isAdvised?: boolean;
}): JSX.Element {
  const trial = inquiry.trial.value;
  const [state, trouble] = [inquiry.state.value, inquiry.trouble.value];
  useLayoutEffect(followAnswer, [state, trial]);
  if (trial) {
    const way = (
      <div class="banner">
        <p>{trial.name}.</p>
        <button onClick={() => inquiry.leaveTrial()}>Back to the report</button>
      </div>
    );
    return <Answer inquiry={trial.story} banner={way} />;
  }
  const form = question && { question, values: valuesOf(question) };
  const { reply, asked } = inquiry.result.value ?? {};
  const sitting = inquiry.sitting.value;
  const isWorking = state === "working";
  const isKept = isWorking && reply?.status !== "interrupted";
  const isOld = !isKept && asked && question && isOutdated(asked, question);
  const isStudy = asked?.request.job === "sim" || asked?.request.job === "compare";
  const hasTrials = isStudy || Boolean(reply?.sequel.replay);
  return (
    <section class="card answer" aria-label="Answer" data-state={state}>
      <p class="unseen" role="status">
        {SPOKEN[state]}
      </p>
      {banner}
      {isWorking && <ProgressBar inquiry={inquiry} />}
      {state === "stopped" && !reply && <Stopped inquiry={inquiry} />}
      {state === "idle" && (
        <p class="empty">
          {question
            ? `Press “${question.verb}”, and the answer appears here.`
            : "The verdict appears here."}
        </p>
      )}
      {children}
      {trouble && <Refusal trouble={isAdvised ? withoutFixes(trouble) : trouble} form={form} />}
      {sitting && question && isOutdated(sitting.asked, question) && (
        <p class="remark outdated">
          Something has changed since this game began. Take the seat again to play under it.
        </p>
      )}
      {sitting && <Seat inquiry={inquiry} sitting={sitting} />}
      {reply && asked && (
        <>
          {isOld && (
            <p class="remark outdated">
              Something has changed since this answer. Ask again to bring it up to date.
            </p>
          )}
          {reply.faults.length > 0 && (
            <Refusal trouble={{ message: "", errors: reply.faults }} form={form} />
          )}
          {reply.remarks.map((remark) => (
            <p class="remark" key={remark}>
              <Worded text={withoutFlags(remark, form)} />
            </p>
          ))}
          <Report
            html={reply.html}
            isDimmed={Boolean(isOld)}
            isGrowing={isWorking}
            reword={(text) => noteWithoutFlags(text, form)}
            hidesStory={reply.game?.cut === null}
            onTrial={
              hasTrials
                ? (trial, cell) => {
                    const set = reply.cells[cell] ?? [];
                    const name = [`Trial ${trial}`, ...set].join(", with ");
                    const job = isStudy ? "study" : "audit";
                    watchTrial(inquiry, asked, `${name}, as the ${job} played it`, {
                      trial,
                      set: reply.sequel.replay ?? set,
                    });
                    revealAnswer();
                  }
                : undefined
            }
          >
            {reply.game && <GameView game={reply.game} />}
            {!isWorking && <Sequel {...{ inquiry, asked, reply }} />}
          </Report>
          {!isWorking && <Downloads reply={reply} job={asked.request.job} />}
        </>
      )}
    </section>
  );
}
