import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { attempt, smallFile } from "./files.ts";

/** Git's own log of its errors, which a line cannot silence, and which covers git that a script runs. */
interface GitTrace {
  readonly variables: Readonly<Record<string, string>>;
  /** Each error and warning so far, as git prints an error. */
  errors(): string;
  /** Call it when the command has ended. */
  release(): void;
}

export function traceGit(tempFolder: string): GitTrace {
  const file = join(tempFolder, `.git-trace-${randomUUID()}`);
  const read = (): string =>
    (`${smallFile(file) ?? ""}`.match(/(?<=^error ).*/gm) ?? []).map((it) => `error: ${it}\n`).join("");
  let final: string | undefined;
  return {
    variables: { GIT_TRACE2: file, GIT_TRACE2_BRIEF: "1" },
    errors: () => final ?? read(),
    release(): void {
      final = read();
      attempt(() => rmSync(file, { force: true }));
    },
  };
}
