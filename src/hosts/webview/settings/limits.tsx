import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { HistoryLimits } from "../../../app/history/view.ts";
import { request } from "../bridge.ts";
import { strings } from "../chats/strings.ts";
import { Button } from "../ui/button.tsx";
import { Field, Form, TaskStatus } from "../ui/form.tsx";
import { useTask } from "../ui/hooks.ts";

export function Limits({ saved, onApplied }: { saved: HistoryLimits; onApplied(): void }): VNode {
  const budget = useSignal("");
  const days = useSignal("");
  // Before the fields are drawn, or it would wipe what is typed first.
  useLayoutEffect(() => {
    budget.value = `${saved.budgetMB ?? ""}`;
    days.value = `${saved.retentionDays ?? ""}`;
  }, [saved.budgetMB, saved.retentionDays]);
  const task = useTask();
  // What is no number crosses as 0, which is refused.
  const amount = (text: string): number | undefined => (text.trim() ? Number(text) || 0 : undefined);
  const apply = async (): Promise<string | undefined> => {
    const limits = { budgetMB: amount(budget.value), retentionDays: amount(days.value) };
    if (!(await request("setHistoryLimits", limits))) return undefined;
    onApplied();
    return strings.limitsSet;
  };
  return (
    <Form task={task} submit={() => task.run(strings.working, apply)}>
      <Field
        label={strings.budget}
        placeholder={strings.noLimit}
        value={budget.value}
        set={(text) => (budget.value = text)}
      />
      <Field
        label={strings.retention}
        placeholder={strings.noLimit}
        hint={strings.limitsHint}
        value={days.value}
        set={(text) => (days.value = text)}
      />
      <div class="row">
        <Button primary>{strings.applyLimits}</Button>
      </div>
      <TaskStatus progress={task.progress} />
    </Form>
  );
}
