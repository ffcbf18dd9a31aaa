import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { withValue } from "../src/config/jsonc-edit.ts";
import { PREFIX } from "../src/config/layer.ts";
import { apiConfigSchema, DEFAULTS, serverSchema, settingsSchema } from "../src/config/schema.ts";

const defaults: Record<string, unknown> = DEFAULTS;

function propertiesOf(schema: Parameters<typeof toJsonSchema>[0]): [string, JsonSchema][] {
  return Object.entries(toJsonSchema(schema).properties as Record<string, JsonSchema>);
}

/** VS Code shows `description` as plain text, and would show 0 for a number that has no default. */
function configuration(): unknown {
  const properties = propertiesOf(settingsSchema).map(([name, schema]) => {
    const unset = schema.type === "integer" || schema.enum;
    const optional = unset &&
      !(name in defaults) && {
        type: [schema.type, "null"],
        enum: schema.enum && [null, ...schema.enum],
        default: null,
      };
    return [PREFIX + name, { ...schema, default: defaults[name], ...optional }];
  });
  const json = JSON.stringify({ title: "ChatMD Agent", properties: Object.fromEntries(properties) });
  const tidy = (key: string, value: unknown): unknown =>
    key === "propertyNames" || (key === "required" && String(value) === "") ? undefined : value;
  return JSON.parse(json.replaceAll('"description":', '"markdownDescription":'), tidy);
}

function table(schema: Parameters<typeof toJsonSchema>[0], prefix = ""): string {
  const rows = propertiesOf(schema).map(([name, { type, enum: choices, description }]) => {
    const values = choices?.map((choice) => `\`${choice}\``).join(", ") ?? type;
    const fallback = prefix && name in defaults ? ` Default: \`${defaults[name]}\`.` : "";
    return `| \`${prefix}${name}\` | ${values} | ${description}${fallback} |`;
  });
  return ["| Key | Value | Meaning |", "|-|-|-|", ...rows].join("\n");
}

function withTables(page: string): string {
  const tables = {
    settings: table(settingsSchema, PREFIX),
    config: table(apiConfigSchema),
    server: table(serverSchema),
  };
  return Object.entries(tables).reduce((text, [name, rows]) => {
    const between = new RegExp(`(?<=<!-- generated: ${name} -->)[^]*?(?=<!-- end -->)`);
    if (!between.test(text)) throw new Error(`The page has no place for the ${name} table.`);
    return text.replace(between, () => `\n${rows}\n`);
  }, page);
}

function withConfiguration(manifest: string): string {
  const wanted = configuration();
  // The formatter may have laid an up-to-date value out in its own way.
  if (JSON.stringify(JSON.parse(manifest).contributes?.configuration) === JSON.stringify(wanted))
    return manifest;
  return withValue(manifest, "package.json", ["contributes", "configuration"], wanted);
}

/** From each file's text to its up-to-date text. */
export const generatedFiles = { "package.json": withConfiguration, "docs/settings.md": withTables };
