// The progress of a question, and then its report or its error.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Reply } from "../engine/types";
import { GameView } from "../game/GameView";
import { isOutdated, watchTrial } from "../questions/asking";
import { type Form, plainly, withoutFlags } from "../questions/blame";
import type { Inquiry, Trouble } from "../questions/inquiry";
import type { Question } from "../questions/table";
import { valuesOf } from "../work/store";
import { download } from "../work/transfer";
import { Report } from "./Report";
import { followAnswer, revealAnswer } from "./revealing";
import { Sequel } from "./Sequel";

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

/** The engine puts names and the visitor's own text in backticks. */
function Worded({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

function Refusal({ trouble, form }: { trouble: Trouble; form?: Form }): JSX.Element {
  return (
    <div class="trouble" role="alert">
      {trouble.command && (
        <>
          <p>
            This is too large for a browser. Download the files, and run this on your own machine
            instead:
          </p>
          <pre>{trouble.command}</pre>
        </>
      )}
      {plainly(trouble, form).map((text, at) => (
        <p key={at}>
          <Worded text={text} />
        </p>
      ))}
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
      {children}
      {trouble && <Refusal trouble={isAdvised ? withoutFixes(trouble) : trouble} form={form} />}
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
            hidesStory={reply.game?.cut === null}
            onTrial={
              asked.isStudy
                ? (trial, cell) => {
                    const set = reply.cells[cell] ?? [];
                    const name = [`Trial ${trial}`, ...set].join(", with ");
                    watchTrial(inquiry, asked, `${name}, as the study played it`, { trial, set });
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
