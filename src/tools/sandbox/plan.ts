import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../policy/names.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import type { Workspace } from "../workspace.ts";
import { resolved, statOf } from "./files.ts";
import { hideFromGit } from "./git-view.ts";
import type { Guarded, Territory } from "./guarded.ts";
import type { Rule } from "./layout.ts";
import { cacheRules, registryRules } from "./packages.ts";
import { checkoutOf } from "./repositories.ts";
import type { Secrets } from "./secrets.ts";

interface Situation extends Territory {
  readonly command: string;
  readonly workspace: Workspace;
  readonly guarded: readonly Guarded[];
  readonly secrets: Secrets;
}

export interface Plan {
  readonly rules: readonly Rule[];
  readonly excludes?: string;
}

/** Every rule for one command. */
export async function planRules(situation: Situation): Promise<Plan> {
  const { command, workspace, roots, repositories, home, guarded, secrets } = situation;
  const checkouts = roots.map((root) => checkoutOf(root) ?? root);
  const seenByGit = secrets.files.filter((file) => isInsideAny(checkouts, file));
  const elsewhere = secrets.files.filter((file) => !isInsideAny(checkouts, file));
  const git = await hideFromGit(seenByGit, roots, home);
  const registries = registryRules(roots, home);
  const standIns = registries.map((rule) => (rule.kind === "hideFile" ? rule.standIn : undefined));
  const readOnly = [...guarded.map(({ path }) => path), workspace.chatPath].map(resolved);
  // The last name is taken as it is: a link there must not bring its target into view.
  const assets = join(resolved(dirname(workspace.assetsFolder)), basename(workspace.assetsFolder));
  const skills = resolved(join(configFolder(), "skills"));
  return {
    excludes: git.excludes,
    rules: [
      ...each("write", [...roots, ...repositories, resolved(workspace.tempFolder)]),
      ...cacheRules(command, roots, home),
      ...each("protect", readOnly),
      ...each("hideFolder", [...secrets.folders, resolved(configFolder()), resolved(dataFolder())]),
      ...each("hideFile", elsewhere),
      ...git.rules,
      ...registries,
      ...each("show", [assets, skills, git.excludes, ...standIns]),
    ],
  };
}

/** Only what exists and is no link can be mounted. */
function each(kind: Rule["kind"], paths: readonly (string | undefined)[]): Rule[] {
  return paths.flatMap((path) => (path && statOf(path)?.isSymbolicLink() === false ? [{ kind, path }] : []));
}
