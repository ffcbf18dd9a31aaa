import type { PrimitiveSchemaDefinition } from "@modelcontextprotocol/client";
import * as v from "valibot";
import type { Person } from "../../common/person.ts";
import { plainText } from "../command/clean.ts";
import { strings } from "./strings.ts";

export const DISMISSED = Symbol("dismissed");

/** Undefined for an optional field that was left empty. */
type Answer<T> = Promise<T | undefined | typeof DISMISSED>;

interface Option<T> {
  readonly value: T;
  readonly label: string;
}

/** The parts of JSON Schema that a form's field may use. */
interface Field {
  readonly type?: string;
  readonly title?: string;
  readonly description?: string;
  readonly default?: string | number | boolean | readonly string[];
  readonly enum?: readonly string[];
  readonly enumNames?: readonly string[];
  readonly oneOf?: readonly { readonly const: string; readonly title: string }[];
  readonly anyOf?: Field["oneOf"];
  readonly items?: Field;
  readonly format?: "email" | "uri" | "date" | "date-time";
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
}

export function askField(
  person: Person,
  key: string,
  definition: PrimitiveSchemaDefinition,
  required: boolean,
): Answer<string | number | boolean | string[]> {
  const field: Field = definition;
  const title = plainText([field.title ?? key, field.description].filter(Boolean).join(": "));
  const question = required ? title : strings.optional(title);
  if (field.items) return chooseMany(person, question, field, required);
  const yesOrNo = [
    { value: true, label: strings.yes },
    { value: false, label: strings.no },
  ];
  const options = field.type === "boolean" ? yesOrNo : optionsOf(field);
  if (options.length === 0) return askText(person, question, field, required);
  const isDefault = ({ value }: Option<unknown>): number => Number(value === field.default);
  const sorted = options.toSorted((a, b) => isDefault(b) - isDefault(a));
  return choose<string | boolean | undefined>(
    person,
    question,
    required ? sorted : [...sorted, { value: undefined, label: strings.leaveEmpty }],
  );
}

function optionsOf(field: Field): Option<string>[] {
  const titled = (field.oneOf ?? field.anyOf)?.map((option) => ({
    value: option.const,
    label: option.title,
  }));
  return (
    titled ?? field.enum?.map((value, index) => ({ value, label: field.enumNames?.[index] ?? value })) ?? []
  );
}

async function choose<T>(person: Person, question: string, options: readonly Option<T>[]): Answer<T> {
  const index = await person.choose(
    question,
    options.map(({ label }) => ({ label: plainText(label) })),
  );
  return index === undefined ? DISMISSED : options[index]?.value;
}

async function chooseMany(
  person: Person,
  question: string,
  field: Field,
  required: boolean,
): Answer<string[]> {
  const { items = {}, minItems = 0, maxItems = Number.POSITIVE_INFINITY } = field;
  const chosen = new Set<string>(Array.isArray(field.default) ? field.default : []);
  for (;;) {
    const skipped = chosen.size === 0 && !required;
    const complete = skipped || (chosen.size >= minItems && chosen.size <= maxItems);
    const value = await choose(person, question, [
      ...(complete ? [{ value: undefined, label: strings.done }] : []),
      ...optionsOf(items).map(({ value, label }) => ({
        value,
        label: `[${chosen.has(value) ? "x" : " "}] ${label}`,
      })),
    ]);
    if (value === DISMISSED) return DISMISSED;
    if (value === undefined) return skipped ? undefined : [...chosen];
    if (!chosen.delete(value)) chosen.add(value);
  }
}

async function askText(
  person: Person,
  question: string,
  field: Field,
  required: boolean,
): Answer<string | number> {
  let initial = plainText(String(field.default ?? ""));
  for (let asked = question; ; asked = `${question} ${strings.mustBe(expectation(field))}`) {
    const text = await person.input(asked, { initial });
    if (text === undefined) return DISMISSED;
    if (text === "" && !required) return undefined;
    const value = field.type === "string" ? text : Number(text.trim() || Number.NaN);
    if (fits(value, field)) return value;
    initial = text;
  }
}

function fits(value: string | number, field: Field): boolean {
  const size = typeof value === "string" ? [...value].length : value;
  const [least = -Number.MAX_VALUE, most = Number.MAX_VALUE] = boundsOf(field);
  if (!(size >= least && size <= most) || (field.type === "integer" && !Number.isInteger(value)))
    return false;
  const formats = { email: v.rfcEmail(), uri: v.url(), date: v.isoDate(), "date-time": v.isoTimestamp() };
  return !field.format || v.is(v.pipe(v.string(), formats[field.format]), value);
}

function boundsOf(field: Field): [least: number | undefined, most: number | undefined] {
  return [field.minimum ?? field.minLength, field.maximum ?? field.maxLength];
}

function expectation(field: Field): string {
  const range = boundsOf(field).join("..");
  return [field.format ?? field.type, range === ".." ? "" : range].join(" ").trim();
}
