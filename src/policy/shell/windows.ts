import { byName, list } from "./programs/behaviour.ts";

/** As a program or an operand, it is text that is known only when the command runs. */
const UNKNOWN_WORD = '"$0"';

/** Only what PowerShell and cmd read alike, and plainly: operators, then words. Anything else is unknown. */
const TOKEN =
  /(&&|\|\||[;|\n])|(\d?>>?(?:&\d|\s*(?:\$null|nul)\b)?)|((?:"[^"$`%“”„]*"|'[^'"&|<>%^‘’‚‛]*'|[\p{L}\p{N}_./\\:=+*?~-]|(?<=\w)@|@(?=[\w-]+\/))+)|\S/giu;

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
  list(`git gh rg node npm npx pnpm yarn bun deno tsc python python3 py pip uv poetry pytest ruff
  cargo rustc go dotnet msbuild java javac mvn mvnw gradle gradlew make cmake ctest docker kubectl
  powershell pwsh cmd sudo runas ssh scp`);

/** Retells a PowerShell or cmd line as a POSIX one with the same effects, to be classed but never run. */
export function windowsAsPosix(line: string): string {
  const told: string[] = [];
  let words: string[] = [];
  let redirections = "";
  let pending = "";
  let before = ";";
  const endCommand = (operator: string): void => {
    const empty = words.length === 0 && redirections === "";
    told.push(`${empty ? ":" : retell(words, before === "|")}${redirections}${pending} ${operator}`);
    [words, redirections, pending, before] = [[], "", "", operator];
  };
  for (const [, operator, redirection, word] of line.matchAll(TOKEN)) {
    const text = word?.replace(/"([^"]*)"|'([^']*)'/g, "$1$2").replaceAll("\\", "/");
    if (text !== undefined && pending) [redirections, pending] = [redirections + pending + quote(text), ""];
    else if (text !== undefined) words.push(text);
    else if (redirection) pending = redirection.endsWith(">") ? " >" : "";
    else endCommand(operator ?? `; ${UNKNOWN_WORD};`);
  }
  endCommand("");
  return told.join(" ");
}

function retell([program = "echo", ...args]: readonly string[], piped: boolean): string {
  const equivalent = EQUIVALENTS.get(program.toLowerCase());
  if (equivalent === undefined) {
    const name = program.toLowerCase().replace(/^\.\/(?=(gradle|mvn)w)|\.(exe|cmd|bat)$/g, "");
    const portable = PORTABLE.includes(name);
    const command = [portable && !program.includes("/") ? name : program, ...args].map(quote).join(" ");
    return portable ? command : `{ ${UNKNOWN_WORD}; ${command}; }`;
  }
  const isSwitch = (arg: string): boolean => /^(-[\w-]+|\/[a-z])$/i.test(arg);
  const operands = args.filter((arg) => !isSwitch(arg)).map((arg) => arg.replace(/^(-\w+|\/[a-z]):/i, ""));
  // `Env:` and `HKLM:` are drives too, but hold no files.
  if (equivalent !== "echo" && operands.some((operand) => /^\w{2,}:(?!\/\/|\d)/.test(operand)))
    return UNKNOWN_WORD;
  const recursive = args.some((arg) => /^(-r\w*|\/s)$/i.test(arg));
  // A pipe hands over files themselves, not only their text.
  const unnamed = /^(cat|rm|mv|cd)$/.test(equivalent) && (piped || recursive);
  const options = equivalent === "rm" && recursive ? ["-r"] : [];
  return [equivalent, ...options, ...operands.map(quote), ...(unnamed ? [UNKNOWN_WORD] : [])].join(" ");
}

/** Wildcards and a leading `~` stay live, since cmdlets expand them even in quotes. */
function quote(word: string): string {
  return word === ""
    ? "''"
    : word.replace(/(?<!^)~|[^\w~*?/[\].-]/gu, (char) => (char === "'" ? "\\'" : `'${char}'`));
}
