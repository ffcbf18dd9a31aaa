import { policyFor } from "../../../app/permissions.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { PRESETS } from "../../../common/modes.ts";
import { permissionTable } from "../../../policy/table.ts";
import { remembered } from "../../../storage/workspace-record.ts";
import { type Command, EXIT, oneOf, readArguments, type Usage, WrongUsage } from "../command.ts";
import { ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { print, printTable, tell } from "../terminal/output.ts";

export const usage = {
  operands: "[ACTION]",
  summary: ["Show the permission table and remembered approvals", "显示权限表和已记住的批准"],
  details: [
    "Shows what each preset allows, whether the sandbox works here, your rules, and the approvals\nthat you gave for good in this workspace.",
    "显示各预设允许什么、沙箱在本机是否可用、你的规则，以及你在此工作区给出的长期批准。",
  ],
  actions: {
    "revoke NUMBER|all": ["Take approvals back", "撤销批准"],
  },
  options: ROOT_FLAG,
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const [action, which = ""] = positionals;
  const host = terminalHost(values.root);
  const settings = peekSettings(host);
  for (const warning of settings.warnings) tell(warning, "warning");
  const policy = policyFor(host, settings);
  const approvals = remembered(host.roots(), "approvals");
  const given = Object.entries(approvals.all());

  if (action !== undefined && oneOf("permissions", action, ["revoke"])) {
    const chosen = given.filter((_, index) => which === "all" || which === `${index + 1}`);
    if (chosen.length === 0 && which !== "all") throw new WrongUsage(strings.noSuchApproval(which));
    for (const [id, label] of chosen) {
      approvals.remove(id);
      tell(strings.revoked(label));
    }
    return EXIT.done;
  }

  const heading = PRESETS.map((preset) => (preset === policy.preset ? `[${preset}]` : preset));
  printTable([["", ...heading], ...permissionTable().map(({ label, cells }) => [label, ...cells])]);
  print(`\n${(await policy.sandboxed()) ? strings.sandboxPresent : strings.sandboxAbsent}\n`);
  for (const [verdict, rules] of Object.entries(policy.rules))
    for (const rule of rules) print(`${verdict} ${rule}\n`);
  print(`\n${given.length > 0 ? strings.approvals : strings.noApprovals}\n`);
  printTable(given.map(([, label], index) => [`${index + 1}.`, label]));
  return EXIT.done;
};
