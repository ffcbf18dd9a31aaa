import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Outcome, StepDetail, StepView } from "../../../app/transcript/view.ts";
import { act, request, showFailure, state } from "../bridge.ts";
import { ChatLink, LinkButton } from "../ui/button.tsx";
import { Fold } from "../ui/fold.tsx";
import { Icon } from "../ui/icon.tsx";
import { Counts } from "../ui/line-counts.tsx";
import { Listing } from "./listing.tsx";
import { waitingHere } from "./running.ts";
import { strings } from "./strings.ts";
import { toolTitle } from "./tool-names.ts";
import { formatCount } from "./usage.tsx";

const LIVE_LINES = 4;

const ICONS: Readonly<Record<Outcome["kind"], string>> = {
  pending: "circle-large",
  done: "check",
  lines: "check",
  changed: "check",
  failed: "error",
  denied: "circle-slash",
  skipped: "debug-step-over",
};

/** `current`: the run is at this step. */
export function Step({ turn, step, current }: { turn: number; step: StepView; current: boolean }): VNode {
  const { name, subject, outcome, chat } = step;
  const asks = current && waitingHere.value.length > 0;
  const icon = current ? (
    <Icon name={asks ? "question" : "loading"} spin={!asks} />
  ) : (
    <Icon name={ICONS[outcome.kind]} />
  );
  const title = (
    <>
      <span class="name" title={name}>
        {toolTitle(name)}
      </span>
      <span class="subject ellipsis" title={subject}>
        {subject}
      </span>
      <span class="outcome ellipsis">{!current && <OutcomeText {...outcome} />}</span>
    </>
  );
  return (
    <div class={`step ${outcome.kind}`}>
      <Fold icon={icon} title={title}>
        {() => <Detail turn={turn} step={step} />}
      </Fold>
      {current && <LiveOutput />}
      {chat && (
        <ChatLink
          icon="comment-discussion"
          text={strings.openSubTask}
          onClick={() => act("openBeside", chat)}
        />
      )}
    </div>
  );
}

function OutcomeText(outcome: Outcome): VNode {
  if (outcome.kind === "changed") return <Counts {...outcome} />;
  if (outcome.kind === "lines") return <>{strings.lines(formatCount(outcome.count))}</>;
  return <>{"text" in outcome ? outcome.text : strings[outcome.kind]}</>;
}

function LiveOutput(): VNode | null {
  const output = state.run?.kind === "working" ? state.run.output.trimEnd() : "";
  return output ? <pre class="live-output">{output.split("\n").slice(-LIVE_LINES).join("\n")}</pre> : null;
}

function Detail({ turn, step }: { turn: number; step: StepView }): VNode | null {
  const detail = useSignal<StepDetail>();
  useEffect(() => {
    request("stepDetail", turn, step.call).then((found) => (detail.value = found), showFailure);
  }, [step]);
  if (!detail.value) return null;
  const { input, output, images, verdict, rule, answer, ms, files } = detail.value;
  const approval = answer ? strings[`${answer}Answer`] : verdict && strings.verdict(verdict);
  return (
    <div class="stack step-detail">
      <Listing label={input.language === "diff" ? strings.change : strings.stepInput} {...input} />
      {output && <Listing label={strings.stepOutput} language="text" text={output} />}
      {images.map((image) => (
        <img key={image} src={image} alt={strings.stepOutput} />
      ))}
      <dl class="facts">
        <Fact name={strings.approval}>{approval}</Fact>
        <Fact name={strings.rule}>{rule && <code>{rule}</code>}</Fact>
        <Fact name={strings.duration}>
          {ms !== undefined && (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`)}
        </Fact>
        <Fact name={strings.files}>
          {files.length > 0 &&
            files.map((file) => (
              <LinkButton key={file} onClick={() => act("openLink", file)}>
                {file}
              </LinkButton>
            ))}
        </Fact>
      </dl>
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}
