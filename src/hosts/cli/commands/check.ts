import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { findChats } from "../../../app/history/find.ts";
import { checkFile, type FileFinding } from "../../../app/lint/check-file.ts";
import { strings } from "../../../app/lint/strings.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { isInside } from "../../../common/paths.ts";
import { visible } from "../../../common/visible.ts";
import { type Command, EXIT, JSON_FLAG, ROOT_FLAG, readArguments } from "../command.ts";
import { terminalHost } from "../host.ts";
import { print, printJson, tell } from "../output.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { ...JSON_FLAG, ...ROOT_FLAG });
  const host = terminalHost(values.root);
  const settings = peekSettings(host);
  const found =
    positionals.length > 0 ? await Promise.all(positionals.map(chatsAt)) : [await chatsIn(host.roots())];
  const files = [...new Set(found.flat())];
  const findings = files.flatMap((file) => checkFile(file, settings));
  const count = (wanted: FileFinding["severity"]): number =>
    findings.filter(({ severity }) => severity === wanted).length;
  if (values.json) printJson({ findings });
  else {
    for (const { file, line, column, severity, message, code } of findings)
      print(`${visible(`${file}:${line}:${column}: ${severity}: ${message} [${code}]`)}\n`);
    tell(strings.summary(files.length, count("error"), count("warning")), "dim");
  }
  return count("error") > 0 ? EXIT.failed : EXIT.done;
};

async function chatsAt(path: string): Promise<string[]> {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? chatsIn([resolve(path)]) : [path];
}

async function chatsIn(roots: readonly string[]): Promise<string[]> {
  const paths = await findChats(roots);
  return paths.sort().map((path) => (isInside(process.cwd(), path) ? relative(".", path) : path));
}
