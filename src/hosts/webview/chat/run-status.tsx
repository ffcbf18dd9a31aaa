import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { act, state } from "../bridge.ts";
import type { Ending, RunRequests, RunView } from "../chat-protocol.ts";
import { focusMessageBox } from "../composer/draft.ts";
import { Button, ChatLink } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Notice } from "../ui/notice.tsx";
import { waitingHere } from "./running.ts";
import { strings } from "./strings.ts";
import { toolTitle } from "./tool-names.ts";
import { turns } from "./turns.ts";

/** Below the last turn: what the run is doing, or how to go on. */
export function RunStatus(): VNode | null {
  const { run } = state;
  if (!run || waitingHere.value.length > 0) return null;
  switch (run.kind) {
    case "idle":
      return <Idle ending={run.ending} />;
    case "working":
      return <Working {...run} />;
    case "retrying":
      return (
        <Status icon="loading">
          <Countdown {...run} />
        </Status>
      );
    case "elsewhere":
      return (
        <>
          <Status icon="terminal">{strings.runsElsewhere}</Status>
          <div class="row next-steps">
            <Button onClick={() => resume({ takeOver: true })}>{strings.takeOver}</Button>
          </div>
        </>
      );
  }
}

/** The button goes away with the click, and would take the keyboard with it. */
function resume(...options: Parameters<RunRequests["resume"]>): void {
  act("resume", ...options);
  focusMessageBox();
}

function Working({ label, subTasks }: Extract<RunView, { kind: "working" }>): VNode {
  const last = turns.value.at(-1)?.value;
  const parts = last?.role === "assistant" ? last.parts : [];
  const stepSaysIt = parts.some(
    (part) => part.type === "step" && part.outcome.kind === "pending" && part.name === label,
  );
  return (
    <>
      {!stepSaysIt && (
        <Status icon="loading">
          <span class="ellipsis">{toolTitle(label)}</span>
        </Status>
      )}
      {subTasks.map(({ path, task }) => (
        <ChatLink
          key={path}
          icon="comment-discussion"
          text={strings.watchSubTask(task)}
          title={task}
          onClick={() => act("openChat", path)}
        />
      ))}
    </>
  );
}

function Status({ icon, children }: { icon: string; children: ComponentChildren }): VNode {
  return (
    <p class="run-status" role="status">
      <Icon name={icon} spin={icon === "loading"} />
      {children}
    </p>
  );
}

function Countdown({ at, reason }: { at: number; reason: string }): VNode {
  const now = useSignal(Date.now());
  useEffect(() => {
    const timer = setInterval(() => (now.value = Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  return <span>{strings.retryingIn(Math.max(0, Math.ceil((at - now.value) / 1000)), reason)}</span>;
}

function Idle({ ending }: { ending?: Ending }): VNode | null {
  const problem = state.heading?.problem ?? state.setup?.problem;
  const message = problem ?? ending?.message;
  const failed = problem !== undefined || ending?.kind === "failed";
  const unfinished = state.work?.unfinished && !problem;
  const lastRole = turns.value.at(-1)?.value.role;
  const hasPlan = !unfinished && state.setup?.mode === "plan" && lastRole === "assistant";
  const goOn = lastRole === "user" && !state.work?.queue.length ? strings.sendWritten : strings.resume;
  return (
    <>
      {message && <Notice icon={failed ? "error" : "debug-pause"} role="alert" text={message} />}
      <div class="row next-steps">
        {unfinished && (
          <Button onClick={() => resume()}>
            <Icon name={failed ? "refresh" : "play"} />
            {failed ? strings.tryAgain : goOn}
          </Button>
        )}
        {failed && <Remedies />}
        {hasPlan && (
          <Button primary onClick={() => resume({ executePlan: true })}>
            <Icon name="play" />
            {strings.runPlan}
          </Button>
        )}
      </div>
    </>
  );
}

/** No setting mends a file that cannot be read. A fault in the setup may lie in the file's preamble. */
function Remedies(): VNode {
  const { heading, setup, opened } = state;
  if (heading?.isGone)
    return (
      <>
        <Button onClick={() => act("showPage", "chats")}>{strings.chats}</Button>
        <Button onClick={() => act("openChat")}>{strings.newChat}</Button>
      </>
    );
  const path = heading?.problem || setup?.problem ? opened?.path : undefined;
  return (
    <>
      {path && <Button onClick={() => act("openAsFile", path)}>{strings.openAsFile}</Button>}
      {!heading?.problem && <Button onClick={() => act("showPage", "settings")}>{strings.settings}</Button>}
    </>
  );
}
