import { basename, dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../../common/failure.ts";
import { type MarkdownFile, readFrontMatter } from "../../common/front-matter.ts";
import { readSmallText } from "../../storage/small-text.ts";
import { strings } from "./strings.ts";

export type SkillSource = "workspace" | "user" | "copilot";

export interface Skill {
  /** One word, so that `/name` invokes it. */
  readonly name: string;
  /** The name as its author wrote it. */
  readonly title: string;
  readonly description: string;
  readonly source: SkillSource;
  /** Its Markdown file. The links of the folders above it are resolved. */
  readonly path: string;
  /** Only a person invokes it: the model is not told of it. */
  readonly manual: boolean;
}

const NAME_LIMIT = 100;
const DESCRIPTION_LIMIT = 1024;

/** These select skills, so no skill may have them as its name. */
export function isAllOrNone(name: string): boolean {
  return /^(?:all|none)$/i.test(name);
}

/** A skill in such a file has the folder to itself. */
export function isSkillFileName(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}

export function readSkill(path: string, source: SkillSource): Skill {
  const { fields, body } = readDocument(path);
  const fileName = basename(path);
  const title =
    fields.get("name") || (isSkillFileName(fileName) ? basename(dirname(path)) : fileName.slice(0, -3));
  const name = slugOf(title);
  if (name === "" || name.length > NAME_LIMIT || isAllOrNone(name))
    throw new Failure(strings.badName(title.slice(0, NAME_LIMIT)));
  const description = fields.get("description") || /[^\s#].*/.exec(body)?.[0].trim();
  if (!description) throw new Failure(strings.empty);
  return {
    name,
    title,
    description: description.slice(0, DESCRIPTION_LIMIT).toWellFormed(),
    source,
    path,
    manual: /^(?:true|yes)$/i.test(fields.get("disable-model-invocation") ?? ""),
  };
}

export function skillBody({ path, description }: Skill): string {
  return readDocument(path).body.trim() || description;
}

/** Equal for the spellings of one name. */
export function nameKey(name: string): string {
  return slugOf(name).toLowerCase();
}

export function skillNamed(skills: readonly Skill[], name: string): Skill | undefined {
  const key = nameKey(name);
  return skills.find((skill) => skill.name.toLowerCase() === key);
}

function slugOf(title: string): string {
  // Unicode classes take milliseconds to compile, and nearly every name is plain.
  if (/^[\w.:-]+$/.test(title)) return title;
  return (title.normalize().match(/[\p{L}\p{M}\p{N}_.:-]+/gu) ?? []).join("-");
}

function readDocument(path: string): MarkdownFile {
  // Text that was copied from a terminal may have kept its colours.
  const document = readFrontMatter(stripVTControlCharacters(readSmallText(path)));
  if (!document) throw new Failure(strings.unclosed);
  return document;
}
