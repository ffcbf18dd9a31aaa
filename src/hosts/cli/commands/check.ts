import { statSync } from "node:fs";
import { resolve } from "node:path";
import { findChats } from "../../../app/history/find.ts";
import { checkFile, type FileFinding } from "../../../app/lint/check-file.ts";
import { strings } from "../../../app/lint/strings.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { visible } from "../../../common/visible.ts";
import { settingsProblems } from "../../../config/problems.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { printsJson, ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { expandPatterns } from "../patterns.ts";
import { print, printJson, shownPath, tell } from "../terminal/output.ts";

export const usage = {
  operands: "[FILE...]",
  summary: ["Find faults in chats", "检查对话中的问题"],
  details: [
    "Prints file:line:column for each fault, and exits with 1 if any is an error. A folder stands for\nits chats, and no argument for the workspace's. It sends nothing and changes nothing.",
    "为每个问题输出 文件:行:列；如有错误则以 1 退出。文件夹代表其中的对话，不带参数则检查工作区的对话。\n不会发送或修改任何内容。",
  ],
  options: {
    ...ROOT_FLAG,
    json: printsJson('{"findings":[{"file","line","column","end","code","severity","message","fix"}]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const host = terminalHost(values.root);
  const settings = peekSettings(host);
  for (const warning of settingsProblems(settings)) tell(warning, "warning");
  const named = expandPatterns(positionals);
  const found = named.length > 0 ? await Promise.all(named.map(chatsAt)) : [await chatsIn(host.roots())];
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
  return paths.sort().map(shownPath);
}
