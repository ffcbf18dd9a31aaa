import { answerApproval } from "../approvals.ts";
import { showFailure } from "../failures.ts";
import { notify } from "../notices.ts";
import { output } from "../output.ts";
import * as review from "../review/commands.ts";
import { statusChanged } from "../runs.ts";
import type { Session } from "../session.ts";
import * as chat from "./chat.ts";
import * as mcp from "./mcp.ts";
import * as permissions from "./permissions.ts";
import * as settings from "./settings.ts";

/** It may resolve to a message for the person. */
type Command = (session: Session, value: never) => unknown;

const COMMANDS: Readonly<Record<string, Command>> = {
  ...chat,
  ...mcp,
  ...permissions,
  ...review,
  ...settings,
  answerApproval: (_, uri) => answerApproval(uri),
  press: (_, button: () => unknown) => button(),
  showOutput: () => output().show(true),
};

export async function execute(session: Session, name: string, value: unknown): Promise<void> {
  const index = /^selectApiConfigByIndex\.(\d)$/.exec(name)?.[1];
  try {
    const message = await (index
      ? settings.selectApiConfig(session, Number(index))
      : COMMANDS[name]?.(session, value as never));
    if (typeof message !== "string") return;
    notify("info", message);
    statusChanged.fire();
  } catch (error) {
    showFailure(error);
  }
}
