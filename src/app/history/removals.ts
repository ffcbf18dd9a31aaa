import { join } from "node:path";
import { clip } from "../../common/clip.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import type { Person } from "../../common/person.ts";
import { ownerOfState } from "../../storage/chat-state.ts";
import { clearData, dataNames, namesIn, sizeOf } from "../../storage/data-folder.ts";
import { dataFolder } from "../../storage/folders.ts";
import { strings as storageStrings } from "../../storage/strings.ts";
import { datedEntries } from "../../tools/prune.ts";
import { findChats, findOwnChats } from "./find.ts";
import { formatBytes } from "./format.ts";
import { applyRemovals, type Family, planRemovals, saveLimits } from "./limits.ts";
import { strings } from "./strings.ts";
import { deletedChats, emptyTrash } from "./trash.ts";
import { pruneOrphans } from "./upkeep.ts";
import type { HistoryLimits } from "./view.ts";
import { refuseIfRunning } from "./with-lock.ts";

// What cannot be undone. Each says what goes, does it only on a yes, and resolves to that answer.
type Confirm = Person["confirm"];

/** Folders of the data folder by what they mean to a person. Any other is a cache or a small record. */
const KINDS = {
  chats: ["chats"],
  trash: ["deleted", "trash", "recovered"],
  state: ["state", "snapshots", "checkpoints"],
  choices: ["workspaces", "pasted", "models", "limits.json"],
  keys: ["secrets"],
} as const;

/** `shown` is how many chats of each kind the question has room for. */
export async function setLimits(limits: HistoryLimits, confirm: Confirm, shown = Infinity): Promise<boolean> {
  const removals = await planRemovals(limits);
  const { budgetMB, retentionDays } = limits;
  const section = (heading: (count: number) => string, families: readonly Family[]): string[] => {
    const lines = families.flatMap(({ chats, bytes }) =>
      chats.map(({ title, changed }) => `${lineOf(title, changed)} (${formatBytes(bytes / chats.length)})`),
    );
    return lines.length > 0 ? [[heading(lines.length), ...firstOf(lines, shown)].join("\n")] : [];
  };
  const now = [
    ...section(strings.evictedNow, removals.evicted),
    ...section(strings.slimmedNow, removals.slimmed),
  ];
  const rules = [
    budgetMB && strings.budgetRule(budgetMB),
    retentionDays && strings.retentionRule(retentionDays),
  ];
  const detail = [...rules, strings.spared, ...(now.length > 0 ? now : [strings.nothingNow])];
  if (rules.some(Boolean) && !(await confirm(strings.askLimits, detail.filter(Boolean).join("\n\n"))))
    return false;
  saveLimits(limits);
  await applyRemovals(removals);
  await pruneOrphans();
  return true;
}

export async function confirmEmptyTrash(confirm: Confirm, shown = Infinity): Promise<boolean> {
  const chats = await deletedChats();
  const lines = chats.map(({ title, path, deleted }) => lineOf(title || path, deleted));
  if (
    chats.length > 0 &&
    !(await confirm(strings.askEmptyTrash(chats.length), firstOf(lines, shown).join("\n")))
  )
    return false;
  emptyTrash(chats);
  await pruneOrphans();
  return true;
}

export async function clearAllData(roots: readonly string[], confirm: Confirm): Promise<boolean> {
  const folder = dataFolder();
  const names = await dataNames();
  const sized = async (chosen: readonly string[]): Promise<string> => {
    const sizes = await Promise.all(chosen.map((name) => sizeOf(join(folder, name))));
    return formatBytes(sizes.reduce((sum, size) => sum + size, 0));
  };
  const named: readonly string[] = Object.values(KINDS).flat();
  const lines = [
    strings.clearsChats((await findOwnChats()).length, await sized(KINDS.chats)),
    strings.clearsTrash(await sized(KINDS.trash)),
    strings.clearsState(await sized(KINDS.state)),
    strings.clearsChoices(await sized(KINDS.choices)),
    strings.clearsKeys((await namesIn(join(folder, ...KINDS.keys))).length),
    strings.clearsCaches(await sized(names.filter((name) => !named.includes(name)))),
  ];
  const detail = `${lines.map((line) => `• ${line}`).join("\n")}\n\n${strings.clearKeeps}`;
  if (!(await confirm(strings.askClear(folder), detail))) return false;
  const owners = (await datedEntries(join(folder, "state"))).flatMap(({ path }) => ownerOfState(path) ?? []);
  for (const path of [...(await findOwnChats()), ...(await findChats(roots)), ...owners])
    refuseIfRunning(path);
  await clearData(await dataNames()).catch((error: unknown) => {
    throw new Failure(storageStrings.cannotUse(folder, messageOf(error)));
  });
  return true;
}

function lineOf(title: string, time: number): string {
  return `• ${new Date(time).toISOString().slice(0, 10)}  ${clip(title, 60) || strings.untitled}`;
}

function firstOf(lines: readonly string[], count: number): readonly string[] {
  return lines.length > count ? [...lines.slice(0, count), strings.andMore(lines.length - count)] : lines;
}
