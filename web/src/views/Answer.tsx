// The progress of a question, and then its report or its error.
import type { ComponentChildren, JSX } from "preact";
import type { Reply } from "../engine/types";
import { GameView } from "../game/GameView";
import { askedNow, watchTrial } from "../questions/asking";
import type { Field } from "../questions/fields";
import { type Asked, type Inquiry, inquiryOf, type Trouble } from "../questions/inquiry";
import type { Question } from "../questions/table";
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

/** The engine's errors name the command's flags. This tells which box each of them is. */
function boxesNamed(message: string, question: Question | undefined): string {
  const flags = message.match(/--[a-z-]+/g) ?? ([] as string[]);
  const flagsOf = ({ key }: Field): string[] =>
    key === "aim" ? ["--maximize", "--minimize"] : [`--${key.replaceAll("_", "-")}`];
  const boxes = (question?.fields ?? []).flatMap((field) => {
    const named = flagsOf(field).filter((flag) => flags.includes(flag));
    return named.length > 0 ? [`${named.join(" or ")} is “${field.label}”`] : [];
  });
  return boxes.length > 0 ? `In the form, ${boxes.join("; ")}.` : "";
}

function Refusal({ message, command, question }: Trouble & { question?: Question }): JSX.Element {
  const boxes = boxesNamed(message, question);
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

function isOutdated(asked: Asked, question: Question): boolean {
  const now = askedNow(question);
  return (
    JSON.stringify(now.request) !== JSON.stringify(asked.request) ||
    (Boolean(question.scenarioIn) && now.files !== asked.files)
  );
}

/** On a small screen the answer starts below the form, out of sight. */
export function revealAnswer(): void {
  const top = document.querySelector(".answer")?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.75) scrollBy({ top: top - innerHeight / 2 });
}

const SPOKEN = { idle: "", working: "Working.", stopped: "Stopped.", ended: "Done." };

export function Answer({
  id,
  question,
  children,
}: {
  id: string;
  question?: Question;
  children?: ComponentChildren;
}): JSX.Element {
  const inquiry = inquiryOf(id);
  const [state, trouble] = [inquiry.state.value, inquiry.trouble.value];
  const { reply, asked } = inquiry.result.value ?? {};
  const isWorking = state === "working";
  const isOld = !isWorking && asked && question && isOutdated(asked, question);
  return (
    <section class="card answer" aria-label="Answer" data-state={state}>
      <p class="unseen" role="status">
        {SPOKEN[state]}
      </p>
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
                    watchTrial(asked.request, trial, cell);
                    scrollTo(0, 0);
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
