import { structuredPatch } from "diff";
import { withoutSecrets } from "../../chat/lint/secrets.ts";

/** What two runs of one call may differ in. */
type Mask = readonly [pattern: RegExp, name: string];

const UNIT = "(?:ms|[µμun]s|s|secs?|seconds?)\\b";

const IN_ANY_RESULT: readonly Mask[] = [
  [
    /(?:[A-Z]:)?(?:[\\/](?:Application Support|[^\s\\/"'`]+)){1,20}[\\/]chatmd[\\/]trash[\\/][^\\/]+/g,
    "<trash>",
  ],
];

/** Not for the file tools, since a date or a duration in a file is its content. */
const IN_COMMAND_OUTPUT: readonly Mask[] = [
  [
    /(?:[A-Z]:)?(?:[\\/](?:Application Support|[^\s\\/"'`]+)){1,20}[\\/]state[\\/][\da-f]{24}[\\/]temp/g,
    "/tmp",
  ],
  [
    /(?:\/private)?\/var\/folders\/[^/\s]+\/[^/\s]+\/T|\/tmp\/chatmd-\w{6}\/temp|[A-Z]:\\[^\n:]{0,80}\\Local\\Temp/g,
    "/tmp",
  ],
  [/(?<![\w.>])(?:\/private)?\/tmp[\\/][\w.-]+/g, "<temp>"],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?/g, "<time>"],
  [/\b(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d(?::\d\d)?|\b\d\d:\d\d:\d\d\b/g, "<time>"],
  [
    new RegExp(
      `\\b(?:\\d+m)?\\d+\\.\\d+ ?${UNIT}|\\b\\d+ ?ms\\b|(?<=\\b(?:in|took|after) |\\()\\d+ ?${UNIT}`,
      "g",
    ),
    "<duration>",
  ],
  [/(?<=\bduration_ms:? )[\d.]+/g, "<duration>"],
  // A commit's name depends on when it was made.
  [/(?<=^\[[^\]\n]{1,100} )[\da-f]{7,12}(?=\] )/gm, "<commit>"],
  [/(?<=in the background with id )\d+/g, "<id>"],
];

export interface Comparison {
  readonly nameRoots: (text: string) => string;
  /** More that may differ. Each has the flag `g`. */
  readonly ignore: readonly RegExp[];
}

/** A unified diff from the recorded result to the new one, or undefined when they say the same. */
export function differenceOf(
  recorded: string,
  replayed: string,
  source: "command" | "file",
  { nameRoots, ignore }: Comparison,
): string | undefined {
  const masks = [
    ...ignore.map((pattern): Mask => [pattern, "<ignored>"]),
    ...IN_ANY_RESULT,
    ...(source === "command" ? IN_COMMAND_OUTPUT : []),
  ];
  const [before = "", after = ""] = [recorded, replayed].map((result) => {
    // An editor may have trimmed the chat's lines, and a checkout changed its line ends.
    const lines = result.split(/\r\n?|\n/).map((line) => line.trimEnd());
    const text = nameRoots(lines.join("\n").trim());
    return `${masks.reduce((masked, [pattern, name]) => masked.replace(pattern, name), text)}\n`;
  });
  if (before === after) return undefined;
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
  const lines = hunks.flatMap(({ oldStart, newStart, lines }) => [
    `@@ -${oldStart} +${newStart} @@`,
    ...lines,
  ]);
  return withoutSecrets(lines.join("\n"));
}
