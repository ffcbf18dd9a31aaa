import { policyFor } from "../../../app/permissions.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { PRESETS } from "../../../common/modes.ts";
import { permissionTable } from "../../../policy/table.ts";
import { remembered } from "../../../storage/workspace-record.ts";
import { type Command, EXIT, oneOf, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { print, printTable, tell } from "../output.ts";
import { strings } from "../strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, ROOT_FLAG);
  const [action, which = ""] = positionals;
  const host = terminalHost(values.root);
  const policy = policyFor(host, peekSettings(host));
  const approvals = remembered(host.roots(), "approvals");
  const given = Object.entries(approvals.all());

  if (oneOf("permissions", action, ["revoke"])) {
    const chosen = given.filter((_, index) => which === "all" || which === `${index + 1}`);
    if (chosen.length === 0 && which !== "all") throw usageError(strings.noSuchApproval(which));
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
