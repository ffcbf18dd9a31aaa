import manifest from "../package.json" with { type: "json" };
import english from "../package.nls.json" with { type: "json" };
import chinese from "../package.nls.zh-cn.json" with { type: "json" };

const { commands, keybindings, menus } = manifest.contributes;

const CHAT = String.raw`resourceFilename =~ /\.chat\.md$/i`;
const APPROVAL = String.raw`resourceScheme == chatmd && resourcePath =~ /^\/approvals\//`;

/** Each `when` clause of a key or of the Command Palette, in words. */
const PLACES: Record<string, string> = {
  "": "Anywhere",
  [CHAT]: "In a chat",
  [`editorTextFocus && ${CHAT}`]: "In a chat",
  [`editorTextFocus && ${CHAT} && !editorReadonly && !suggestWidgetVisible && !chatmd.caretInList`]:
    "In a chat",
  "editorTextFocus && chatmd.activeChatRuns": "In a running chat",
  [`!isMac && !editorTextFocus || !isMac && ${CHAT}`]: "Not in the text of other files, where it comments",
  [`editorTextFocus && !findWidgetVisible && ${APPROVAL}`]: "In an approval's tab",
  "chatmd.reviewing": "In a review's diff",
};

/** What a key does whose command is VS Code's own, or is not listed. */
const BORROWED: Record<string, string> = {
  runCommands: "A new line, which after a last `# %% assistant` or `# %% tool_execute` also sends",
  "chatmd.pasteDuringRun": "Paste",
  "workbench.action.files.saveWithoutFormatting": "Save without formatting",
  "workbench.action.closeActiveEditor": "Deny",
};

/** The page docs/vscode-commands.md. */
export function vscodeReference(): string {
  const keyRows = keybindings.map(({ command, key, mac = key, when = "" }) => {
    const own = commands.find((listed) => listed.command === command);
    const action = own ? titleIn(english, own.title) : lookUp(BORROWED, command);
    const onMac = when.startsWith("!isMac") ? "" : spelled(mac).replace("Alt", "Option");
    return [action, spelled(key), onMac, lookUp(PLACES, when)];
  });
  const commandRows = commands.map(({ command, title }) => {
    const when = menus.commandPalette.find((item) => item.command === command)?.when ?? "";
    return [titleIn(english, title), titleIn(chinese, title), `\`${command}\``, lookUp(PLACES, when)];
  });
  return `# Keys and commands in VS Code

<!-- Generated from package.json by: npx tsx scripts/manifest.ts -->

[VS Code](vscode.md) says what they do. Keyboard Shortcuts can bind any command to another key.

## Keys

${table(["Action", "Windows, Linux", "macOS", "Where"], keyRows)}

## Commands

Each is in the Command Palette under **ChatMD**.

${table(["Command", "In Chinese", "Id", "Offered"], commandRows)}
`;
}

function lookUp(texts: Record<string, string>, key: string): string {
  const text = texts[key];
  if (text === undefined) throw new Error(`The reference of commands has no words for: ${key}`);
  return text;
}

function titleIn(titles: Record<string, string>, placeholder: string): string {
  return lookUp(titles, placeholder.replaceAll("%", ""));
}

function spelled(keys: string): string {
  return keys.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()).replace(" ", ", then ");
}

function table(header: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [line(header), `${"|-".repeat(header.length)}|`, ...rows.map(line)].join("\n");
}
