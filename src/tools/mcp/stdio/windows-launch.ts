import { win32 } from "node:path";
import { statsAt } from "../../../storage/stats.ts";

type Environment = Readonly<Record<string, string>>;

export interface Launch {
  /** Undefined when there is no such program. */
  readonly program: string | undefined;
  readonly env: Environment;
}

/**
 * Windows looks for a bare name in the working folder first, where a project could have its own `npx.cmd`.
 * So the program is found on PATH alone, and `cmd.exe` is told to do likewise for what a shim starts.
 */
export function windowsLaunch(
  command: string,
  inherited: Environment,
  own: Environment,
  exists: (path: string) => boolean = isFile,
): Launch {
  // `Path` and `PATH` are one variable.
  const variables = new Map(
    Object.entries({ NoDefaultCurrentDirectoryInExePath: "1" })
      .concat(Object.entries(inherited), Object.entries(own))
      .map((entry) => [entry[0].toUpperCase(), entry]),
  );
  const env = Object.fromEntries(variables.values());
  if (/[\\/]/.test(command)) return { program: command, env };

  const listIn = (name: string, usual = ""): string[] =>
    (variables.get(name)?.[1] ?? usual).replaceAll('"', "").split(";").filter(Boolean);
  const endings = listIn("PATHEXT", ".COM;.EXE;.BAT;.CMD").map((ending) => ending.toLowerCase());
  // The file that is called just `npx` is a script for Git Bash.
  const names = endings.includes(win32.extname(command).toLowerCase())
    ? [command]
    : endings.map((ending) => command + ending);
  const program = listIn("PATH")
    .filter((folder) => win32.isAbsolute(folder))
    .flatMap((folder) => names.map((name) => win32.join(folder, name)))
    .find((path) => exists(path));
  return { program, env };
}

/** A Store app such as `python.exe` is a link that cannot be followed. */
function isFile(path: string): boolean {
  return statsAt(path)?.isDirectory() === false;
}
