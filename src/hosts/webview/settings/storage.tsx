import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { formatBytes } from "../../../app/history/format.ts";
import { act, request } from "../bridge.ts";
import { strings as historyStrings } from "../chats/strings.ts";
import { Button } from "../ui/button.tsx";
import { TaskStatus } from "../ui/form.tsx";
import { useAnswer, useTask } from "../ui/hooks.ts";
import { Section } from "./layout.tsx";
import { Limits } from "./limits.tsx";
import { strings } from "./strings.ts";

const KINDS = ["chats", "records", "recovery", "caches"] as const;

export function Storage(): VNode {
  const version = useSignal(0);
  const { value: view, problem } = useAnswer("storage", version.value);
  const { value: limits } = useAnswer("historyLimits", version.value);
  const task = useTask();
  const clear = async (): Promise<string> => {
    await request("clearCaches");
    version.value++;
    return strings.cachesCleared;
  };
  const clearAll = async (): Promise<string | undefined> => {
    if (!(await request("clearAllData"))) return undefined;
    version.value++;
    return historyStrings.cleared;
  };
  return (
    <Section title={strings.storage} problem={problem}>
      {view && (
        <>
          <code>{view.folder}</code>
          <dl class="plain-list">
            {KINDS.map((kind) => (
              <div key={kind} class="split">
                <dt>{strings[`${kind}Data`]}</dt>
                <dd>{formatBytes(view.bytes[kind])}</dd>
              </div>
            ))}
          </dl>
        </>
      )}
      {limits && <Limits saved={limits} onApplied={() => version.value++} />}
      <div class="row">
        <Button onClick={() => act("openDataFolder")}>{strings.openFolder}</Button>
        <Button onClick={() => task.run(strings.clearing, clear)}>{strings.clearCaches}</Button>
        <Button onClick={() => act("openConfigFile")}>{strings.openConfigFile}</Button>
        <Button onClick={() => task.run(historyStrings.working, clearAll)}>{historyStrings.clearAll}</Button>
      </div>
      <TaskStatus progress={task.progress} />
    </Section>
  );
}
