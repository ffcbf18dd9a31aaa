import { sha256 } from "../../common/hash.ts";
import { isJsonObject, type Json, parseJson } from "../../common/json.ts";
import { matchesName } from "../../policy/path-matching.ts";

// A directive is a piece of a file that makes an install run something, or connect elsewhere than to a public
// registry. A dependency by name and version is none.

const PUBLIC_REGISTRIES = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "jsr.io", "npm.jsr.io", "pub.dev"],
  ...["pypi.org", "files.pythonhosted.org", "rubygems.org", "packagist.org", "api.nuget.org"],
  // With the two that name the XML namespaces of every pom.xml.
  ...["repo.maven.apache.org", "maven.apache.org", "www.w3.org"],
];
const ADDRESS =
  /\b(?:https?|git|ssh|ftp|sparse)(?:\+\w+)?:[^\s"'<,]+|\b[\w.-]{1,64}@[a-z][\w-]*\.[\w.-]+:[\w~/]\S*/gi;
/** The settings that name code of the project's, and an escape that could spell anything. */
const NAMES_CODE =
  /script-?shell|node-?options|pnpmfile|patchedDependencies|backend-path|cmdclass|build\.hooks|\\[ux]/i;
/** Fields for people, whose addresses no install opens. */
const DESCRIPTIVE =
  "homepage|repository|bugs|funding|authors?|contributors|support|documentation|description|deprecated|license|\\$schema";
const DESCRIPTIVE_KEY = new RegExp(`^(${DESCRIPTIVE}|scripts|publishConfig)$`);
const DESCRIPTIVE_LINE = new RegExp(`^ *(#|(${DESCRIPTIVE}) *[=:] *[^{ ]).*`, "gm");
/** With a quote or a tag after it, the sign may be part of a value. */
const TRAILING_COMMENT = / #[^"'<\n]*$/gm;
/**
 * The tables of a pyproject.toml that hold links, or the settings of a test runner or linter. A header
 * may be text in a long string, so its quotes end the table.
 */
const UNREAD_TABLE =
  /^\[((project|tool\.poetry)\.urls|tool\.(pytest|coverage|tox|ruff|black|isort|mypy|pyright|pylint)\b[\w.-]*)\]\s*(^(?!.*("""|'''))[^[].*\s*)*/gm;
/** The fields of a package.json that say what is published, or belong to a dev server or test runner. */
const UNREAD_FIELD = /^\/(files|main|module|types|exports|directories|proxy|jest|contributes)[/ ]/;
/** Those with two hyphens are Composer's. */
const INSTALL_HOOK =
  /^((pre|post)?(install|uninstall|prepare|dependencies)|prepublish|pnpm:.*|(pre|post)-\w+-.+)$/;
const PLAIN_GEM = /^(gem|pod) ["'][\w/-]+["'](, ["'][~><=\d. ]+["'])*$/;

/** All of a script or a settings file counts: as a whole, and line by line so that another edit hides nothing. */
export function codeDirectives(text: string): string[] {
  const lines = linesOf(text).filter((line) => !PLAIN_GEM.test(line));
  return [sha256(lines.join("\n")), ...lines];
}

/** `called` are the words of an outer package's hooks, which may run this one's scripts by name. */
export function manifestDirectives(text: string, called: readonly string[]): string[] {
  const settings = settingsIn(text).filter((line) => NAMES_CODE.test(line) || hostsIn(line).length > 0);
  return [...settings, ...hooksIn(text, called).map(([name, script]) => `${name}: ${script}`)];
}

/** A manifest's settings, one a line, without its scripts and what only describes the package. */
export function settingsIn(text: string): string[] {
  const json = parseJson(text.trimStart());
  if (json !== undefined) return flatten(json, "").filter((line) => !UNREAD_FIELD.test(line));
  return linesOf(text.replace(UNREAD_TABLE, "").replace(DESCRIPTIVE_LINE, "").replace(TRAILING_COMMENT, ""));
}

/** The scripts that an install runs by itself, and those that they name. */
export function hooksIn(text: string, called: readonly string[]): [name: string, script: string][] {
  const json = parseJson(text.trimStart());
  const scripts = isJsonObject(json) && isJsonObject(json.scripts) ? json.scripts : {};
  const namedBy = (word: string): string[] =>
    Object.keys(scripts).filter((name) =>
      ["", "pre", "post"].some((prefix) => /^\w/.test(word) && matchesName(prefix + word, name)),
    );
  const names = new Set([
    ...Object.keys(scripts).filter((name) => INSTALL_HOOK.test(name)),
    ...called.flatMap(namedBy),
  ]);
  const scriptOf = (name: string): string => [scripts[name]].flat().join("; ");
  for (const name of names) for (const next of wordsOf(scriptOf(name)).flatMap(namedBy)) names.add(next);
  return [...names].map((name) => [name, scriptOf(name)]);
}

/** The hosts of its addresses, other than public registries. */
export function hostsIn(line: string): string[] {
  return (line.match(ADDRESS) ?? [])
    .map((address) => (URL.canParse(address) && new URL(address).host) || address)
    .filter((host) => !PUBLIC_REGISTRIES.includes(host));
}

export function wordsOf(script: string): string[] {
  return script.match(/[\w.:*/-]+/g) ?? [];
}

function flatten(value: Json, route: string): string[] {
  if (typeof value !== "object" || value === null) return [`${route} = ${value}`];
  // Here a key is a package's name, which can be any word.
  const namesPackages = /dependencies|overrides|resolutions/i.test(route);
  return Object.entries(value).flatMap(([key, inner]) =>
    inner === undefined || (DESCRIPTIVE_KEY.test(key) && !namesPackages)
      ? []
      : flatten(inner, `${route}/${key}`),
  );
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}
