import { type Call, callIdentity } from "../chat/calls.ts";
import type { Limits } from "../config/schema.ts";
import type { ToolOutput } from "../tools/tool.ts";
import { addSpending, type Spending } from "./spending.ts";
import { strings } from "./strings.ts";

const MOST_REPEATS = 4;

/** Counts what one run uses, and says when it must pause. A sub-task also counts against its parent. */
export class Guards {
  spent: Spending = {};
  private steps = 0;
  private readonly failures = new Map<string, number>();
  private readonly failedInThisStep = new Set<string>();
  private stuckOn: string | undefined;

  constructor(
    private readonly limits: Limits,
    private readonly parent?: Guards,
  ) {}

  spend(spent: Spending): void {
    this.spent = addSpending([this.spent, spent]);
    this.parent?.spend(spent);
  }

  countStep(): void {
    this.steps++;
    this.failedInThisStep.clear();
    this.parent?.countStep();
  }

  /** A failure counts as repeated until some call changes something, or the same one succeeds. */
  countCall(call: Call, { isError }: ToolOutput, readOnly = false): void {
    if (!isError && !readOnly) this.resetFailures();
    if (!isError && this.failures.size === 0) return;
    const key = callIdentity(call);
    // The model has yet to read the first of these errors.
    if (isError && this.failedInThisStep.has(key)) return;
    if (isError) this.failedInThisStep.add(key);
    const count = isError ? (this.failures.get(key) ?? 0) + 1 : 0;
    this.failures.set(key, count);
    if (count >= MOST_REPEATS) this.stuckOn = call.name;
  }

  /** After the user's next message, an old failure may be worth trying again. */
  resetFailures(): void {
    this.failures.clear();
    this.stuckOn = undefined;
  }

  reasonToPause(): string | undefined {
    return this.stuckOn === undefined
      ? this.limitReached()
      : strings.repeatsFailure(this.stuckOn, MOST_REPEATS);
  }

  private limitReached(): string | undefined {
    const { steps = Infinity, tokens = Infinity, cost = Infinity } = this.limits;
    const { in: input = 0, out = 0, cost: dollars = 0 } = this.spent;
    if (this.steps >= steps) return strings.stepLimit(steps);
    if (input + out >= tokens) return strings.tokenLimit(input + out, tokens);
    return dollars >= cost ? strings.costLimit(dollars, cost) : this.parent?.limitReached();
  }
}
