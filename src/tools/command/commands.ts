import * as v from "valibot";
import { displayPath } from "../builtin/paths.ts";
import { defineTool } from "../define-tool.ts";
import type { PreparedCall, Tool, ToolOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import type { Runner } from "./runner.ts";
import { shellName } from "./shell.ts";

interface Commands {
  tools(workspace: Workspace): Tool[];
  /** Stops every command that still runs. */
  dispose(): Promise<void>;
}

/** One for each host: background jobs outlive a run, and end with the host. */
export function createCommands(): Commands {
  let loading: Promise<Runner> | undefined;
  const tools = (workspace: Workspace): Tool[] => {
    const runner = (): Promise<Runner> => {
      loading ??= import("./runner.ts").then(({ createRunner }) => createRunner(workspace));
      return loading;
    };
    return [runCommand(workspace, runner), checkCommand(workspace, runner)];
  };
  return {
    tools,
    dispose: async () => (await loading)?.dispose(),
  };
}

const SANDBOX_TERMS =
  " The sandbox writes only in the workspace and $TMPDIR, hides .env, and is offline except for installs.";

function option<T>(
  schema: v.GenericSchema<T>,
  description: string,
): v.OptionalSchema<v.GenericSchema<T>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

function runCommand(workspace: Workspace, runner: () => Promise<Runner>): Tool {
  const { roots } = workspace;
  return defineTool({
    name: "run_command",
    description: `Run a command in a new ${shellName()} shell, with no input or terminal. Prefer the file tools to read, search and edit.${process.platform === "win32" ? "" : SANDBOX_TERMS}`,
    readOnly: false,
    schema: v.object({
      command: v.string(),
      cwd: v.optional(v.string()),
      timeout: option(v.number(), "Seconds, default 120"),
      background: option(v.boolean(), "For servers and watchers, instead of &"),
      network: option(v.boolean(), "Use the network, or serve the user's browser"),
      leave_sandbox: option(v.boolean(), "Only if the sandbox blocked it"),
    }),
    async prepare({
      command,
      cwd: folder,
      timeout,
      background,
      network,
      leave_sandbox: leaveSandbox,
    }): Promise<PreparedCall> {
      // Loaded before the policy runs, so that the sandbox warms up meanwhile.
      const { run, workingFolder } = await runner();
      const cwd = await workingFolder(workspace, folder || roots[0] || ".", leaveSandbox);
      return {
        effects: [{ kind: "run", command, cwd, network, leaveSandbox }],
        summary: cwd === roots[0] ? command : `${displayPath(roots, cwd)} $ ${command}`,
        run(context): Promise<ToolOutput> {
          const { clearance = { reach: "sandbox", openings: [], targets: [], programs: [] } } = context;
          return run({ command, cwd, clearance, workspace, timeout, background }, context);
        },
      };
    },
  });
}

function checkCommand(workspace: Workspace, runner: () => Promise<Runner>): Tool {
  return defineTool({
    name: "check_command",
    description: "Read a background command's new output, or stop it.",
    readOnly: false,
    schema: v.object({
      id: v.number(),
      wait: option(v.number(), "Seconds to wait for its end"),
      stop: v.optional(v.boolean()),
    }),
    prepare: (input) => ({
      effects: [],
      summary: `check_command ${input.id}${input.stop ? " stop" : ""}`,
      run: async (context) => (await runner()).check({ ...input, workspace }, context),
    }),
  });
}
