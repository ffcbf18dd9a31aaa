import * as vscode from "vscode";
import { keepPreset } from "../../../app/settings/chosen-preset.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { writeUserSetting } from "../../../app/settings/write.ts";
import { PRESETS } from "../../../common/modes.ts";
import { permissionTable } from "../../../policy/table.ts";
import { remembered } from "../../../storage/workspace-record.ts";
import { pick, pickMany } from "../person.ts";
import { readOnlyDocument } from "../read-only-documents.ts";
import type { Session } from "../session.ts";
import { strings } from "../strings.ts";
import { tickStep } from "../walkthrough.ts";

export async function choosePreset({ host }: Session): Promise<string | undefined> {
  const preset = await pick(strings.whichPreset(peekSettings(host).preset), PRESETS, (label) => ({
    label,
    detail: strings[`${label}Preset`],
  }));
  if (!preset) return undefined;
  keepPreset(host, preset);
  tickStep("permissions");
  const inEffect = peekSettings(host).preset;
  return inEffect === preset ? strings.presetChosen(preset) : strings.presetOverridden(preset, inEffect);
}

export async function showPermissions({ host }: Session): Promise<void> {
  const { preset } = peekSettings(host);
  const rows = [
    ["", ...PRESETS],
    ["-", ...PRESETS.map(() => "-")],
    ...permissionTable().map(({ label, cells }) => [label, ...cells]),
  ];
  const table = rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  const text = `# ${strings.permissions}\n\n${strings.presetInEffect(preset)}\n\n${table}\n`;
  await vscode.commands.executeCommand(
    "markdown.showPreviewToSide",
    readOnlyDocument(`${strings.permissions}.md`, text),
  );
}

export async function revokeApprovals({ host }: Session): Promise<string | undefined> {
  const approvals = remembered(host.roots(), "approvals");
  const items = Object.entries(approvals.all());
  if (items.length === 0) return strings.noApprovals;
  const chosen = await pickMany(strings.revokeWhich, items, ([, label]) => ({ label }));
  for (const [id] of chosen ?? []) approvals.remove(id);
  return chosen?.length ? strings.revoked(chosen.length) : undefined;
}

export async function chooseBridgedTools({ host }: Session): Promise<string | undefined> {
  const { tools } = vscode.lm;
  if (tools.length === 0) return strings.noBridgedTools;
  const { bridgedTools } = peekSettings(host);
  const chosen = await pickMany(strings.whichBridgedTools, tools, ({ name, description }) => ({
    label: name,
    detail: description,
    picked: bridgedTools.includes(name),
  }));
  if (!chosen) return undefined;
  // Another window may have extensions that this one lacks.
  const elsewhere = bridgedTools.filter((name) => !tools.some((tool) => tool.name === name));
  await writeUserSetting(host, "bridgedTools", [...elsewhere, ...chosen.map(({ name }) => name)]);
  return strings.bridgedToolsChosen(chosen.length);
}
