import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../policy/names.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import type { Workspace } from "../workspace.ts";
import { resolved, statOf } from "./files.ts";
import { hideFromGit } from "./git-view.ts";
import type { Guarded, Territory } from "./guarded.ts";
import type { Rule } from "./layout.ts";
import { cacheRules, registryRules } from "./packages.ts";
import { findSecrets } from "./secrets.ts";
import { survey } from "./survey.ts";

export interface Plan {
  readonly rules: readonly Rule[];
  readonly excludes?: string;
}

/** Every rule for one command, from the disk as it is now. */
export async function planRules(
  command: string,
  workspace: Workspace,
  territory: Territory,
  guarded: readonly Guarded[],
): Promise<Plan> {
  const { roots, repositories, home } = territory;
  const everywhere = { budget: Infinity, enters: () => true };
  const listings = (await Promise.all(roots.map((root) => survey(root, everywhere)))).flat();
  const secrets = await findSecrets(roots, listings, home);
  const git = await hideFromGit(
    secrets.files.filter((file) => isInsideAny(roots, file)),
    roots,
    home,
  );
  const registries = registryRules(home);
  const namedByVariables = [
    git.excludes,
    ...registries.map((rule) => (rule.kind === "hideFile" ? rule.standIn : undefined)),
  ];
  // The last name is taken as it is: a link there must not bring its target into view.
  const assets = join(resolved(dirname(workspace.assetsFolder)), basename(workspace.assetsFolder));
  const folders = (paths: readonly string[]): string[] => paths.filter((path) => statOf(path)?.isDirectory());
  const each = (kind: Rule["kind"], paths: readonly string[]): Rule[] =>
    paths.map((path) => ({ kind, path }));
  return {
    excludes: git.excludes,
    rules: [
      ...each("write", folders([...roots, ...repositories, resolved(workspace.tempFolder)])),
      ...cacheRules(command, roots, home),
      ...each(
        "protect",
        [...guarded.map(({ path }) => path), workspace.chatPath].map(resolved).filter(statOf),
      ),
      ...each("hideFolder", folders([...secrets.folders, resolved(configFolder()), resolved(dataFolder())])),
      ...each(
        "hideFile",
        secrets.files.filter((file) => !isInsideAny(roots, file)),
      ),
      ...git.rules,
      ...registries,
      ...each("show", folders([assets, resolved(join(configFolder(), "skills"))])),
      ...each(
        "show",
        namedByVariables.filter((path) => path !== undefined),
      ),
    ],
  };
}
