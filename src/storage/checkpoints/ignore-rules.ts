import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { foldersAbove } from "../../common/paths.ts";
import { checkoutOrRoot } from "../checkout.ts";
import { statsAt } from "../stats.ts";
import { onDisk } from "./raw-names.ts";
import { isLarge } from "./versions.ts";

/** A folder that is no repository has these too, and often no file to say so. */
const ALWAYS = "node_modules/\n.venv/\n__pycache__/\n.DS_Store";
const VENV_ENTRY =
  /^(pyvenv\.cfg|bin|etc|include|lib|lib64|man|share|scripts|cachedir\.tag|\.gitignore|\.lock|\.ds_store)$/i;
/** `python -m venv .` shares `bin` and `lib` with a project's own files. */
const VENV_IN_PROJECT = "/pyvenv.cfg\n/lib64\n/lib/python*/\n/Lib/site-packages/";
const RULE_SOURCES = [".git", ".gitignore"];

/** The ignore rules of one folder, and those that it inherits. */
export interface Rules {
  readonly folder: string;
  readonly text: string;
  readonly outer?: Rules;
  matcher?: Ignore;
}

/** The rules that a folder with these entries adds. */
export function rulesText(folder: string, names: readonly string[]): string {
  const exclusions = names.includes(".git") ? [ALWAYS, textAt(join(folder, ".git/info/exclude"))] : [];
  const environment = environmentRules(names);
  const own = names.includes(".gitignore") ? [textAt(join(folder, ".gitignore"))] : [];
  return [...exclusions, ...environment, ...own].join("\n");
}

function environmentRules(names: readonly string[]): string[] {
  if (names.includes("conda-meta")) return ["*"];
  if (!names.includes("pyvenv.cfg")) return [];
  return [names.every((name) => VENV_ENTRY.test(name)) ? "*" : VENV_IN_PROJECT];
}

/** Whether a folder with these rules holds a `.git`. */
export function startsRepository(text: string): boolean {
  return text.startsWith(ALWAYS);
}

/** As in git, a repository inherits nothing from the one around it. */
export function rulesIn(folder: string, text: string, outer: Rules | undefined): Rules {
  if (startsRepository(text)) return { folder, text };
  if (!outer) return { folder, text: `${ALWAYS}\n${text}` };
  return text === "" ? outer : { folder, text, outer };
}

/** What a root inherits in its repository. Nothing if that ignores all of it, as one of dotfiles at home does. */
export function rulesAbove(root: string): Rules | undefined {
  const sourcesIn = (folder: string): string[] => RULE_SOURCES.filter((name) => statsAt(join(folder, name)));
  const folders = foldersAbove(root);
  const rules = folders
    .slice(0, folders.indexOf(checkoutOrRoot(root)) + 1)
    .reduceRight<Rules | undefined>(
      (outer, folder) => rulesIn(folder, rulesText(folder, sourcesIn(folder)), outer),
      undefined,
    );
  return isIgnored(rules, join(root, "any-name"), false) ? undefined : rules;
}

/** Differs whenever the rules do. */
export function rulesKey(rules: Rules | undefined): string {
  return rules ? [rules.folder, rules.text, rulesKey(rules.outer)].join("\0") : "";
}

export function isIgnored(rules: Rules | undefined, path: string, isFolder: boolean): boolean {
  if (!rules) return false;
  rules.matcher ??= ignore({ ignorecase: false, allowRelativePaths: true }).add(rules.text);
  const route = path.slice(join(rules.folder, sep).length).replaceAll(sep, "/");
  const { ignored, unignored } = rules.matcher.test(isFolder ? `${route}/` : route);
  return ignored || (!unignored && isIgnored(rules.outer, path, isFolder));
}

function textAt(path: string): string {
  const stats = statsAt(onDisk(path));
  try {
    return stats?.isFile() && !isLarge(stats) ? readFileSync(onDisk(path), "utf8") : "";
  } catch {
    return "";
  }
}
