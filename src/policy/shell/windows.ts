import { byName, splitNames } from "./programs/behaviour.ts";

/** As a program or an operand, it is text that is known only when the command runs. */
const UNKNOWN_WORD = '"$0"';

/** An operator, a redirection or a word, where PowerShell and cmd read it alike and plainly. All else is unknown. */
const TOKEN =
  /(&&|\|\||[;|\n]|\r\n?)|(\d?>>?(?:&\d|[ \t]*(?:\$null|nul)(?![^\s;|&]))?)|((?:"[^"$`%“”„]*"|'[^'"&|<>%^‘’‚‛]*'|[\p{L}\p{N}_./\\:=+*?~-]|(?<=\w)@|@(?=[\w-]+\/))+)|\S/giu;

/**
 * Words that are not what they seem. PowerShell ends one at the quote that closes its start, a program takes a
 * backslash before the closing quote to escape it, and `D:name` lies in that drive's own working folder.
 */
const MISLEADING = /^("[^"]*"|'[^']*').|^(?=.*\s).*\\["']$|^(-\w+:)?["']?[a-z]:(?![\\/])/is;

/** These are batch files, so cmd reads their arguments once more, and unquoted unless they hold a space. */
const BATCH_FILES = /^(npm|npx|pnpm|yarn|tsc|mvnw?|gradlew?)$/;

/** Cmdlets and builtins, by the POSIX program that has the same effects. */
const EQUIVALENTS = byName({
  "get-childitem gci dir ls get-item test-path resolve-path tree": "ls",
  "get-content gc type cat select-string sls findstr": "cat",
  "write-output write-host echo get-location pwd get-date get-command where.exe whoami start-sleep": "echo",
  "select-object select sort-object measure-object format-table format-list out-string out-null": "echo",
  "set-location sl cd chdir": "cd",
  "set-content add-content out-file tee-object new-item ni mkdir md": "tee",
  "copy-item copy cp move-item move mv rename-item ren": "mv",
  "remove-item ri rm del erase rd rmdir": "rm",
  "invoke-webrequest iwr invoke-restmethod irm curl curl.exe wget": "curl",
  "invoke-expression iex": "sh",
  "format format-volume clear-disk diskpart": "fdisk",
  "stop-computer restart-computer shutdown": "shutdown",
});

/** Programs that take their arguments as they do everywhere else. */
const PORTABLE =
  splitNames(`git gh rg node npm npx pnpm yarn bun deno tsc python python3 py pip uv poetry pytest ruff
  cargo rustc go dotnet msbuild java javac mvn mvnw gradle gradlew make cmake ctest docker kubectl
  powershell pwsh cmd sudo runas ssh scp`);

/** Translates a PowerShell or cmd line into a POSIX one with the same effects, to be classed but never run. */
export function windowsAsPosix(line: string): string {
  const translated: string[] = [];
  let words: string[] = [];
  let redirections = "";
  let pending = "";
  let before = ";";
  let doubt = "";
  const endCommand = (operator: string): void => {
    const empty = words.length === 0 && redirections === "";
    translated.push(
      `${empty ? ":" : translateCommand(words, before === "|")}${redirections}${pending} ${operator}`,
    );
    [words, redirections, pending, before] = [[], "", "", operator];
  };
  for (const [, operator, redirection, word] of line.matchAll(TOKEN)) {
    const text = word?.replace(/"([^"]*)"|'([^']*)'/g, "$1$2").replaceAll("\\", "/");
    if (word !== undefined && MISLEADING.test(word)) doubt = `${UNKNOWN_WORD}; `;
    if (text !== undefined && pending) [redirections, pending] = [redirections + pending + quote(text), ""];
    else if (text !== undefined) words.push(text);
    else if (redirection) pending = redirection.endsWith(">") ? " >" : "";
    else endCommand(operator?.replace(/\r\n?/, "\n") ?? `; ${UNKNOWN_WORD};`);
  }
  endCommand("");
  return doubt + translated.join(" ");
}

function translateCommand([program = "echo", ...args]: readonly string[], piped: boolean): string {
  const equivalent = EQUIVALENTS.get(program.toLowerCase());
  if (equivalent === undefined) {
    const name = program.toLowerCase().replace(/^\.\/(?=(gradle|mvn)w)|\.(exe|cmd|bat)$/g, "");
    const portable = PORTABLE.includes(name);
    const command = [portable && !program.includes("/") ? name : program, ...args].map(quote).join(" ");
    const reread = BATCH_FILES.test(name) && args.some((arg) => /[&|<>^]/.test(arg) && !arg.includes(" "));
    return portable && !reread ? command : markUnresolved(command);
  }
  const isSwitch = (arg: string): boolean => /^(-[\w-]+|\/[a-z])$/i.test(arg);
  const operands = args.filter((arg) => !isSwitch(arg)).map((arg) => arg.replace(/^(-\w+|\/[a-z]):/i, ""));
  const recursive = args.some((arg) => /^(-r\w*(:.*)?|\/s)$/i.test(arg));
  // A pipe hands over files themselves, not only their text.
  const unnamed = /^(cat|rm|mv|cd)$/.test(equivalent) && (piped || recursive);
  const options = equivalent === "rm" && recursive ? ["-r"] : [];
  const command = [equivalent, ...options, ...operands.map(quote), ...(unnamed ? [UNKNOWN_WORD] : [])].join(
    " ",
  );
  // `Env:` and `HKLM:` are drives that hold no files, and after `FileSystem::` a path starts anew.
  const strays = !/^(echo|curl)$/.test(equivalent) && operands.some((operand) => /^\w{2,}:|::/.test(operand));
  return strays ? markUnresolved(command) : command;
}

/** Makes the command unresolved, while its paths and dangers are still seen. */
function markUnresolved(command: string): string {
  return `{ ${UNKNOWN_WORD}; ${command}; }`;
}

/** Wildcards and a leading `~` stay live, since cmdlets expand them even in quotes. */
function quote(word: string): string {
  return word === ""
    ? "''"
    : word.replace(/(?<!^)~|[^\w~*?/[\].-]/gu, (char) => (char === "'" ? "\\'" : `'${char}'`));
}
