import type { RunEvent } from "../../agent/events.ts";
import { notify } from "./notices.ts";

/** Those that came before a run's first request. They are about the set-up, so every run would repeat them. */
const toldInWindow = new Set<string>();

/** Shows each warning of one run once. */
export class RunWarnings {
  private readonly told = new Set<string>();
  private hasAsked = false;
  /** Held until the next event, since a run's last warning may be the reason for its end. */
  private latest: string | undefined;

  hear(event: RunEvent): void {
    if (event.type === "changes") return;
    this.flush();
    if (event.type === "request") this.hasAsked = true;
    if (event.type !== "warning") return;
    if (this.hasAsked) this.latest = event.message;
    else tell(event.message, toldInWindow);
  }

  /** For a caller that shows it in its own way. */
  takeLatest(): string | undefined {
    const { latest } = this;
    this.latest = undefined;
    return latest;
  }

  flush(): void {
    const message = this.takeLatest();
    if (message) tell(message, this.told);
  }
}

function tell(message: string, told: Set<string>): void {
  if (!toldInWindow.has(message) && !told.has(message)) notify("warning", message);
  told.add(message);
}
