import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type {
  Draft,
  ModelTurn,
  Relative,
  ReplyTotal,
  TurnView,
  WrittenTurn,
} from "../../../app/transcript/view.ts";
import { act, state } from "../bridge.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Attachment } from "../ui/attachment.tsx";
import { ChatLink } from "../ui/button.tsx";
import { Fold } from "../ui/fold.tsx";
import { Icon } from "../ui/icon.tsx";
import { running } from "./running.ts";
import { Step } from "./step.tsx";
import { strings } from "./strings.ts";
import { type Intent, TurnActions, TurnDialog } from "./turn-actions.tsx";
import { following } from "./turns.ts";
import { formatCount, Tokens } from "./usage.tsx";

export function Turn({ turn, isLast }: { turn: Signal<TurnView>; isLast: boolean }): VNode {
  const view = turn.value;
  const intent = useSignal<Intent>();
  const active = isLast && running.value;
  const total = view.role === "assistant" && !active ? view.total : undefined;
  const article = useRef<HTMLElement>(null);
  const isFound = state.found?.id === view.id;
  useEffect(() => {
    if (!isFound) return;
    following.value = false;
    article.current?.scrollIntoView();
  }, [isFound, state.found]);
  const actions = <TurnActions turn={view} intent={intent} />;
  return (
    <article
      ref={article}
      class={`stack turn ${view.role}${isFound ? " found" : ""}`}
      aria-label={strings[`${view.role}Turn`]}
    >
      {intent.value !== "edit" &&
        (view.role === "assistant" ? <Reply turn={view} active={active} /> : <Written turn={view} />)}
      {intent.value && <TurnDialog turn={view} intent={intent} />}
      {view.relatives.map((relative) => (
        <RelativeLink key={relative.path} {...relative} />
      ))}
      {total ? <Footer total={total}>{actions}</Footer> : <div class="floating">{actions}</div>}
    </article>
  );
}

function Written({ turn }: { turn: WrittenTurn }): VNode {
  if (turn.role !== "user")
    return (
      <Fold
        icon={<Icon name={turn.role === "summary" ? "fold" : "law"} />}
        title={strings[`${turn.role}Turn`]}
      >
        {() => <Markdown text={turn.text} />}
      </Fold>
    );
  return <Bubble {...turn} />;
}

export function Bubble({ text, attachments, steers }: Draft & { steers?: boolean }): VNode {
  return (
    <div class="stack bubble">
      {steers && <span class="tag">{strings.joined}</span>}
      <p>{text}</p>
      {attachments.length > 0 && (
        <div class="row">
          {attachments.map((file) => (
            <Attachment key={file.path} file={file} />
          ))}
        </div>
      )}
    </div>
  );
}

function Reply({ turn: { id, parts, closed, stop }, active }: { turn: ModelTurn; active: boolean }): VNode {
  const current = active
    ? parts.find((part) => part.type === "step" && part.outcome.kind === "pending")
    : undefined;
  return (
    <>
      {parts.map((part, index) => {
        const streaming = active && !closed && index === parts.length - 1;
        const key = `${part.type} ${index}`;
        if (part.type === "step") return <Step key={key} turn={id} step={part} current={part === current} />;
        if (part.type === "text") return <Markdown key={key} text={part.text} streaming={streaming} />;
        const title = streaming ? strings.thinking : strings.thought(formatCount(part.text.length));
        return (
          <Fold
            key={key}
            icon={<Icon name={streaming ? "loading" : "lightbulb"} spin={streaming} />}
            title={title}
          >
            {() => <p class="thinking">{part.text}</p>}
          </Fold>
        );
      })}
      {stop && !active && <p class="tag">{stopReason(stop)}</p>}
    </>
  );
}

function stopReason(stop: string): string {
  if (stop === "cancelled") return strings.stopped;
  if (stop === "length") return strings.cutOff;
  return stop === "refusal" ? strings.refused : strings.interrupted;
}

function Footer({ total, children }: { total: ReplyTotal; children: VNode }): VNode {
  const { usage, model, skills } = total;
  return (
    <footer class="reply-footer">
      {skills.length > 0 && (
        <p class="tag skills-read">
          <Icon name="book" />
          {strings.skillsRead(skills.length, skills.join(", "))}
        </p>
      )}
      {children}
      <Tokens usage={usage} model={model} />
    </footer>
  );
}

function RelativeLink({ kind, path }: Relative): VNode {
  const text = strings[`${kind}Chat`](path.split(/[\\/]/).at(-1) ?? path);
  const icon = kind === "branch" ? "git-branch" : "reply";
  return <ChatLink icon={icon} text={text} title={path} onClick={() => act("openBeside", path)} />;
}
