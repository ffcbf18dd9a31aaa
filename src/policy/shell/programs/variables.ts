import { type Behaviour, NORMAL, READ_ONLY } from "./behaviour.ts";

/** Any other name, such as `PATH` or `LD_PRELOAD`, may change what a later command runs. */
const HARMLESS =
  /^(CI|DEBUG|NODE_ENV|LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED)$/;
const HOLDS_COMMAND =
  /^((GIT_)?(PAGER|EDITOR)|VISUAL|GIT_(SSH_COMMAND|EXTERNAL_DIFF|SEQUENCE_EDITOR)|PROMPT_COMMAND)$/;

export function variableBehaviour(name: string, value: string): Behaviour {
  if (HARMLESS.test(name) || (/^(GIT_)?PAGER$/.test(name) && (value === "cat" || value === "")))
    return READ_ONLY;
  return HOLDS_COMMAND.test(name) ? { ...NORMAL, scripts: [value] } : NORMAL;
}
