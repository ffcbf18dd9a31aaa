import { statSync } from "node:fs";
import { resolve } from "node:path";
import { labelEdit } from "../../../app/history/label.ts";
import { historyLimits } from "../../../app/history/limits.ts";
import { moveChat, suggestedPlace } from "../../../app/history/move.ts";
import { clearAllData, confirmEmptyTrash, setLimits } from "../../../app/history/removals.ts";
import { strings } from "../../../app/history/strings.ts";
import { deleteChat, deletedChats, undeleteChat } from "../../../app/history/trash.ts";
import type { Label } from "../../../app/history/view.ts";
import { withChatLock } from "../../../app/history/with-lock.ts";
import { isChatPath } from "../../../common/chat-path.ts";
import { clip } from "../../../common/clip.ts";
import { Failure } from "../../../common/failure.ts";
import type { Person } from "../../../common/person.ts";
import { editOnDisk } from "../../../storage/disk-file.ts";
import { existingChat } from "../chat-path.ts";
import { BadArgument, type Command, EXIT, oneOf, readArguments, type Usage, WrongUsage } from "../command.ts";
import { ROOT_FLAG } from "../flags.ts";
import { localizedHost } from "../host.ts";
import { strings as cliStrings } from "../strings.ts";
import { print, printTable, tell } from "../terminal/output.ts";
import { terminalPerson } from "../terminal/person.ts";
import { hasTerminal } from "../terminal/standard-input.ts";

interface ActionInput {
  readonly words: readonly string[];
  readonly roots: readonly string[];
  readonly budget?: string;
  readonly days?: string;
  readonly confirm: Person["confirm"];
}

/** Each resolves to false when the person has said no. */
const ACTIONS = {
  pin: ({ words }) => label(words, { pinned: true }),
  unpin: ({ words }) => label(words, { pinned: false }),
  archive: ({ words }) => label(words, { archived: true }),
  restore: ({ words }) => label(words, { archived: false }),
  rename({ words }): Promise<void> {
    if (words.length === 1) throw new WrongUsage(strings.needsTitle);
    return label(words.slice(0, 1), { title: words.slice(1).join(" ") });
  },
  async move({ words, roots }): Promise<void> {
    const path = chatIn(words.toSpliced(1, 1));
    const to = resolve(words[1] ?? roots[0] ?? ".");
    print(`${await moveChat(path, /\.md$/i.test(to) ? to : suggestedPlace(path, to))}\n`);
  },
  delete: async ({ words }) => tell(strings.deleted((await deleteChat(chatIn(words))).id)),
  async undelete({ words }): Promise<void> {
    const id = words[0] ?? (await deletedChats())[0]?.id;
    if (id === undefined) throw new Failure(strings.trashIsEmpty);
    print(`${await undeleteChat(id)}\n`);
  },
  async trash(): Promise<void> {
    const rows = (await deletedChats()).map(({ id, title, path }) => [id, clip(title, 48), path]);
    if (rows.length === 0) tell(strings.trashIsEmpty, "dim");
    else printTable([strings.trashColumns.split("|"), ...rows]);
  },
  "empty-trash": ({ confirm }) => confirmEmptyTrash(confirm),
  async limit({ budget, days, confirm }): Promise<boolean> {
    const now = historyLimits();
    const wanted = { budgetMB: amount(budget, now.budgetMB), retentionDays: amount(days, now.retentionDays) };
    if ((budget ?? days) !== undefined) return setLimits(wanted, confirm);
    if (now.budgetMB) print(`${strings.budgetRule(now.budgetMB)}\n`);
    if (now.retentionDays) print(`${strings.retentionRule(now.retentionDays)}\n`);
    print(`${(now.budgetMB ?? now.retentionDays) ? strings.spared : strings.noLimits}\n`);
    return true;
  },
  clear: ({ roots, confirm }) => clearAllData(roots, confirm),
} satisfies Record<string, (input: ActionInput) => Promise<unknown>>;

const WITHOUT_WORDS = ["trash", "empty-trash", "limit", "clear"];

export const usage = {
  operands: "ACTION",
  summary: [
    "Pin, archive, rename, move or delete chats; limit or clear the data",
    "置顶、归档、重命名、移动或删除对话；限制或清除数据",
  ],
  details: [
    "What cannot be undone first says what goes, and asks.",
    "无法撤销的操作会先说明将移除什么，再请你确认。",
  ],
  actions: {
    "pin, unpin FILE": ["Keep it at the top of the list, or no longer", "置顶或取消置顶"],
    "archive, restore FILE": ["Put it in the archive, or take it out", "归档或取消归档"],
    "rename FILE TITLE": ["Set its title", "设置标题"],
    "move FILE [PLACE]": [
      "Move it from the data folder into the workspace, with its assets",
      "把它连同附属文件从数据文件夹移入工作区",
    ],
    "delete FILE": ["Move it to the trash", "把它移到回收站"],
    "undelete [ID]": ["Put one back; by default the latest", "放回一个对话，默认为最近删除的"],
    "trash, empty-trash": [
      "List the trash, or delete what is in it for good",
      "列出回收站，或永久删除其中的内容",
    ],
    limit: ["Show or set the disk budget and the retention time", "查看或设置空间上限和保留天数"],
    clear: ["Delete all local data", "删除全部本地数据"],
  },
  options: {
    budget: { value: "MB|off", help: ["For limit: the disk budget", "用于 limit：空间上限"] },
    days: { value: "N|off", help: ["For limit: the retention time", "用于 limit：保留天数"] },
    yes: { short: "y", help: ["Do not ask", "不再询问"] },
    ...ROOT_FLAG,
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const roots = localizedHost(values.root).roots();
  const [name, ...words] = positionals;
  if (name === undefined) throw new WrongUsage(strings.needsAction(Object.keys(ACTIONS).join(", ")));
  const action = ACTIONS[oneOf("history", name, Object.keys(ACTIONS) as (keyof typeof ACTIONS)[])];
  // Whoever names one chat after `clear` does not mean all of them.
  if (words[0] !== undefined && WITHOUT_WORDS.includes(name)) throw new BadArgument("stray", words[0]);
  const confirm: ActionInput["confirm"] = async (question, detail) => {
    if (!values.yes && hasTerminal()) return terminalPerson.confirm(question, detail);
    tell(`${question}\n${detail}`);
    if (!values.yes) throw new Failure(strings.needsYes);
    return true;
  };
  return (await action({ ...values, words, roots, confirm })) === false ? EXIT.cancelled : EXIT.done;
};

/** A slip of the hand must not label or delete a source file, or a folder. */
function chatIn(words: readonly string[]): string {
  const path = existingChat(words);
  if (!isChatPath(path) || !statSync(path).isFile()) throw new WrongUsage(cliStrings.notAChat(path));
  return path;
}

function label(words: readonly string[], value: Label): Promise<void> {
  const path = chatIn(words);
  return withChatLock(path, () => editOnDisk(path, (text) => labelEdit(text, value)));
}

function amount(given: string | undefined, current: number | undefined): number | undefined {
  if (given === undefined) return current;
  return given === "off" ? undefined : Number(given);
}
