import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { visible } from "../../../common/visible.ts";
import { act, state } from "../bridge.ts";
import type { Answer, Asking } from "../chat-protocol.ts";
import { focusMessageBox } from "../composer/draft.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Notice } from "../ui/notice.tsx";
import { TextEditor } from "../ui/text-editor.tsx";
import { Listing } from "./listing.tsx";
import { waitingHere } from "./running.ts";
import { strings } from "./strings.ts";

type Props<Kind> = Extract<Asking, { kind: Kind }> & { answer(answer: Answer): void };

/** None of these takes the keyboard, so no key that was meant for the message box can answer one. */
export function Waiting(): VNode {
  return (
    <div class="askings" aria-live="polite">
      {waitingHere.value.map(({ id, ...asking }) => {
        const answer = (given: Answer): void => {
          act("answer", id, given);
          focusMessageBox();
        };
        return asking.kind === "approval" ? (
          <Approval key={id} {...asking} answer={answer} subTask={subTaskAt(asking.chatPath)} />
        ) : (
          <Question key={id} {...asking} answer={answer} />
        );
      })}
    </div>
  );
}

export function WaitingElsewhere(): VNode | null {
  const other = state.waiting?.find((entry) => !waitingHere.value.includes(entry));
  if (!other) return null;
  return (
    <Notice icon="bell-dot" role="status" text={strings.anotherWaits}>
      <LinkButton onClick={() => act("openChat", other.owner)}>{strings.show}</LinkButton>
    </Notice>
  );
}

function subTaskAt(chatPath: string): string | undefined {
  const subTasks = state.run?.kind === "working" ? state.run.subTasks : [];
  return subTasks.find(({ path }) => path === chatPath)?.task;
}

function Approval(props: Props<"approval"> & { subTask?: string }): VNode {
  const { summary, preview, reason, rule, grant, subTask, answer } = props;
  const explaining = useSignal(false);
  return (
    <section class="stack card asking" aria-label={strings.allowThis}>
      <h2>
        <Icon name="shield" />
        {strings.allowThis}
      </h2>
      {subTask && <p class="small muted ellipsis">{strings.inSubTask(subTask)}</p>}
      <Listing label={strings.stepInput} language="text" text={visible(summary)} />
      {preview && preview.text !== summary && (
        <Listing label={strings.change} language={preview.language} text={visible(preview.text)} />
      )}
      <p class="small muted">
        {visible(reason)
          .split("`")
          .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}{" "}
        <code class="rule">{rule}</code>
      </p>
      {explaining.value ? (
        <TextEditor
          label={strings.whyNot}
          actions={[{ label: strings.deny, run: (text) => answer({ text }) }]}
          cancel={() => (explaining.value = false)}
        />
      ) : (
        <>
          <div class="row">
            <Button onClick={() => answer({})}>{strings.deny}</Button>
            <Button primary onClick={() => answer({ allow: "once" })}>
              {strings.allowOnce}
            </Button>
            {grant && <Button onClick={() => answer({ allow: "always" })}>{strings.allowAlways}</Button>}
          </div>
          {grant && <p class="small muted">{strings.alwaysAllows(visible(grant))}</p>}
          <button type="button" class="link small" onClick={() => (explaining.value = true)}>
            {strings.denyWithReason}
          </button>
        </>
      )}
    </section>
  );
}

function Question({ text, detail, choices, typed, answer }: Props<"question">): VNode {
  return (
    <section class="stack card asking" aria-label={strings.question}>
      <h2>
        <Icon name="question" />
        {text}
      </h2>
      {detail && <p class="small pre-wrap">{detail}</p>}
      {choices.map(({ label, detail: more }, choice) => (
        <button key={choice} type="button" class="button choice" onClick={() => answer({ choice })}>
          {label}
          {more && <span class="small">{more}</span>}
        </button>
      ))}
      {typed && (
        <TextEditor
          passive
          label={strings.yourAnswer}
          initial={typed.initial}
          actions={[{ label: strings.answer, run: (words) => answer({ text: words }) }]}
          cancel={() => answer({})}
        />
      )}
    </section>
  );
}
