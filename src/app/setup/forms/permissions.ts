import { Failure } from "../../../common/failure.ts";
import { PRESETS } from "../../../common/modes.ts";
import { DEFAULTS } from "../../../config/schema.ts";
import type { Verdict } from "../../../policy/effect.ts";
import { ruleProblem } from "../../../policy/rules.ts";
import { cellOf, permissionTable } from "../../../policy/table.ts";
import { remembered } from "../../../storage/workspace-record.ts";
import type { Host } from "../../host.ts";
import { policyFor } from "../../permissions.ts";
import { fileSource, userLayers } from "../../settings/config-file.ts";
import { peekSettings } from "../../settings/load.ts";
import { writeSetting } from "../../settings/write.ts";
import type { PermissionsView } from "./views.ts";

export async function permissionsView(host: Host): Promise<PermissionsView> {
  const settings = peekSettings(host);
  const layers = userLayers(host);
  return {
    preset: settings.preset,
    defaultPreset: layers.findLast(({ values }) => values.preset)?.values.preset ?? DEFAULTS.preset,
    table: permissionTable().map(({ row, label, cells }) => ({
      label,
      cells: PRESETS.map((preset, index) => ({ kind: cellOf(row, preset), label: cells[index] ?? "" })),
    })),
    sandboxed: await policyFor(host, settings).sandboxed(),
    trusted: host.trusted(),
    rules: (["deny", "ask", "allow"] as const).flatMap((verdict) =>
      settings.rules[verdict].map((rule) => ({
        verdict,
        rule,
        removable: layers.some(({ values }) => values.rules?.[verdict]?.includes(rule)),
      })),
    ),
    approvals: Object.entries(remembered(host.roots(), "approvals").all()).map(([id, label]) => ({
      id,
      label,
    })),
  };
}

/** To the config file. Rules add up over the layers, so none can hide it. */
export async function addRule(host: Host, verdict: Verdict, typed: string): Promise<void> {
  const rule = typed.trim();
  const problem = ruleProblem(rule);
  if (problem) throw new Failure(problem);
  const rules = userLayers(host).find(({ source }) => source.kind === "file")?.values.rules?.[verdict] ?? [];
  await writeSetting(host, fileSource(), ["rules", verdict], [...new Set([...rules, rule])]);
}

export async function removeRule(host: Host, verdict: Verdict, rule: string): Promise<void> {
  for (const { source, values } of userLayers(host)) {
    const rules = values.rules?.[verdict] ?? [];
    const rest = rules.filter((it) => it !== rule);
    if (rest.length < rules.length) await writeSetting(host, source, ["rules", verdict], rest);
  }
}
