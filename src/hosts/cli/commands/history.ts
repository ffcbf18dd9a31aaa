import { statSync } from "node:fs";
import { resolve } from "node:path";
import { holding, labelEdit } from "../../../app/history/edit-chat.ts";
import { historyLimits } from "../../../app/history/limits.ts";
import type { Label } from "../../../app/history/listed-chat.ts";
import { moveChat, suggestedPlace } from "../../../app/history/move.ts";
import { clearAllData, confirmEmptyTrash, setLimits } from "../../../app/history/removals.ts";
import { strings } from "../../../app/history/strings.ts";
import { deleteChat, deletedChats, undeleteChat } from "../../../app/history/trash.ts";
import { isChatPath } from "../../../chat/typing.ts";
import { clip } from "../../../common/clip.ts";
import { Failure } from "../../../common/failure.ts";
import type { Person } from "../../../common/person.ts";
import { editOnDisk } from "../../../storage/disk-file.ts";
import { type Command, EXIT, oneOf, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { existingChat, rootsOf } from "../history.ts";
import { hasTerminal } from "../keyboard.ts";
import { print, printTable, tell } from "../output.ts";
import { terminalPerson } from "../person.ts";
import { strings as cliStrings } from "../strings.ts";

interface Given {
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
    if (words.length === 1) throw usageError(strings.needsTitle);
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
} satisfies Record<string, (given: Given) => Promise<unknown>>;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    ...ROOT_FLAG,
    budget: { type: "string" },
    days: { type: "string" },
    yes: { type: "boolean" },
  });
  const roots = rootsOf(values.root);
  const [name = "", ...words] = positionals;
  const action = ACTIONS[oneOf("history", name, Object.keys(ACTIONS) as (keyof typeof ACTIONS)[])];
  const confirm: Given["confirm"] = async (question, detail) => {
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
  if (!isChatPath(path) || !statSync(path).isFile()) throw usageError(cliStrings.notAChat(path));
  return path;
}

function label(words: readonly string[], value: Label): Promise<void> {
  const path = chatIn(words);
  return holding(path, () => editOnDisk(path, (text) => labelEdit(text, value)));
}

function amount(given: string | undefined, current: number | undefined): number | undefined {
  if (given === undefined) return current;
  return given === "off" ? undefined : Number(given);
}
