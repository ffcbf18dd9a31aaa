import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { act, request } from "../bridge.ts";
import { useAnswer, useTask } from "./answers.ts";
import { Button, Section, TaskStatus } from "./parts.tsx";
import { strings } from "./strings.ts";

const KINDS = ["chats", "records", "recovery", "caches"] as const;

export function Storage(): VNode {
  const clearings = useSignal(0);
  const { value: view, problem } = useAnswer("storage", clearings.value);
  const task = useTask();
  const clear = async (): Promise<string> => {
    await request("clearCaches");
    clearings.value++;
    return strings.cachesCleared;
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
                <dd>{size(view.bytes[kind])}</dd>
              </div>
            ))}
          </dl>
        </>
      )}
      <div class="row">
        <Button onClick={() => act("openDataFolder")}>{strings.openFolder}</Button>
        <Button onClick={() => task.run(strings.clearing, clear)}>{strings.clearCaches}</Button>
        <Button onClick={() => act("openConfigFile")}>{strings.openConfigFile}</Button>
      </div>
      <TaskStatus progress={task.progress} />
    </Section>
  );
}

function size(bytes: number): string {
  if (bytes < 999_000) return `${Math.ceil(bytes / 1e3)} KB`;
  return bytes < 999e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
