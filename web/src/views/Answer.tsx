// The progress of a question, and then its report or its error.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Reply } from "../engine/types";
import { GameView } from "../game/GameView";
import { isOutdated, watchTrial } from "../questions/asking";
import { noteWithoutFlags, withoutFlags } from "../questions/blame";
import type { Inquiry, Trouble } from "../questions/inquiry";
import { nameOf } from "../questions/request";
import type { Question } from "../questions/table";
import { valuesOf } from "../work/store";
import { download } from "../work/transfer";
import { Refusal, Worded } from "./Refusal";
import { Report } from "./Report";
import { followAnswer, revealAnswer } from "./revealing";
import { Seat } from "./Seat";
import { Sequel } from "./Sequel";

function Progress({ inquiry }: { inquiry: Inquiry }): JSX.Element {
  const { done = 0, total } = inquiry.progress.value ?? {};
  const count = (number: number): string => number.toLocaleString("en");
  const unbounded = done > 0 ? `${count(done)} played` : "Working…";
  return (
    <div class="progress">
      {total ? (
        <progress aria-label="Progress" value={done} max={total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <span>{total ? `${count(done)} of ${count(Math.max(done, total))}` : unbounded}</span>
      <button onClick={() => inquiry.stop()}>Stop</button>
    </div>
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
  const { reply, asked, effort } = inquiry.result.value ?? {};
  const sitting = inquiry.sitting.value;
  const isWorking = state === "working";
  const isKept = isWorking && !asked?.isStudy && !effort;
  const isOld = !isKept && asked && question && isOutdated(asked, question);
  const effortBox = question?.fields.find(({ key }) => key === asked?.effort?.key);
  const hasTrials = Boolean(asked?.isStudy ?? reply?.sequel.replay);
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
          {effort && effortBox && (
            <p class="remark">
              This is the result so far, with {nameOf(effortBox)} at {effort.toLocaleString("en")}.
            </p>
          )}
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
                    const job = asked.isStudy ? "study" : "audit";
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
