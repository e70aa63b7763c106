import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { OF_A_SCENARIO } from "../questions/table";
import { openChosen } from "../work/files";
import { change, inquiryOf, scenarioQuestion } from "../work/store";
import { Answer } from "./Answer";
import { Catalogue } from "./Catalogue";
import { acceptingDrops } from "./choosing";
import { EditorPane } from "./EditorPane";
import { QuestionForm } from "./QuestionForm";

export function ScenarioView(): JSX.Element {
  const question = scenarioQuestion.value;
  const [isWide, setWide] = useState(false);
  return (
    <div
      class={isWide ? "scenario widened" : "scenario"}
      {...acceptingDrops((files) => void openChosen(files))}
    >
      <Catalogue />
      <EditorPane />
      <div class="asking">
        <section class="card" aria-label="Question">
          <nav class="tabs" aria-label="Questions">
            {OF_A_SCENARIO.map(({ id, name }) => (
              <button
                key={id}
                aria-current={id === question.id}
                onClick={() => change({ question: id })}
              >
                {name}
              </button>
            ))}
            <button class="widen" onClick={() => setWide(!isWide)}>
              {isWide ? "Show editor" : "Hide editor"}
            </button>
          </nav>
          <QuestionForm key={question.id} question={question} />
        </section>
        <Answer key={question.id} inquiry={inquiryOf(question)} question={question} />
      </div>
    </div>
  );
}
