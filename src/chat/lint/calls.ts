import { CALL_OPENING, type PlacedCall } from "../calls.ts";
import { blockMarker } from "../markers.ts";
import { type Block, perBlock } from "../parse.ts";
import { formatResult } from "../results.ts";
import { pairResults, type Turn } from "../turns.ts";
import { type Finding, shiftFinding } from "./finding.ts";
import { lineAt, type Scan, scanBlock, trackCodeOutside } from "./scan.ts";
import { strings } from "./strings.ts";

const CALL_START = /^[ \t]*<cmd:tool_call>/gm;
const CALL_END = "</cmd:tool_call>";

/** Where the blocks of a turn lie. */
interface TurnLayout {
  startOf(block: Block): number;
  readonly lineEnd: string;
  /** No turn follows it, so a run would answer its calls. */
  readonly isLast: boolean;
}

/** Calls that the parser cannot read, or reads as something else than they say. */
export const brokenCalls = perBlock((block): Finding[] => {
  const scan = scanBlock(block);
  const damaged = scan.calls.filter((call) => isDamaged(scan.text, call));
  return [
    ...unreadCalls(scan),
    ...damaged.map(({ start }) => malformed(scan.text, start, strings.unclosedTag)),
  ];
});

export function unpairedCalls(turn: Turn, layout: TurnLayout): Finding[] {
  const { block, results } = turn;
  const { answers, strays } = pairResults(turn);
  const { text, calls } = scanBlock(block);
  const open = answers.flatMap(({ result }, index) => (result ? [] : (calls[index] ?? [])));
  const unanswered = open.flatMap(({ call, start }): Finding | [] => {
    if (call.malformed !== undefined) return malformed(text, start, strings.badArguments);
    if (call.name === "") return malformed(text, start, strings.noToolName);
    // One in the first spelling never runs by itself, and may be only an example.
    if (call.old && layout.isLast) return [];
    const severity = layout.isLast || call.old ? "warning" : "error";
    const message = layout.isLast ? strings.notRunYet : strings.noResult;
    return { code: "missing-result", severity, ...lineAt(text, start), message };
  });
  const fix = layout.isLast ? undefined : addingResults(results.at(-1) ?? block, open.length, layout);
  // A result below a broken call is that call's.
  const loose =
    brokenCalls(block).length > 0 ? [] : block.role === "tool_execute" ? [block, ...strays] : strays;
  return [
    ...unanswered.map((finding) => ({
      ...shiftFinding(finding, layout.startOf(block)),
      fix: finding.code === "missing-result" ? fix : undefined,
    })),
    ...loose.map((result) => shiftFinding(strayResult(result), layout.startOf(result))),
  ];
}

function strayResult({ raw }: Block): Finding {
  return { code: "stray-result", severity: "warning", ...lineAt(raw, 0), message: strings.strayResult };
}

function addingResults(last: Block, count: number, { startOf, lineEnd }: TurnLayout): Finding["fix"] {
  const pieces = [{ type: "text", text: "Error: no result was recorded for this call." }] as const;
  const result = `${blockMarker("tool_execute")}${formatResult({ pieces, isError: true }, {})}\n`;
  const end = startOf(last) + last.raw.length;
  const insert = result.repeat(count).replaceAll("\n", lineEnd);
  return { title: strings.addResult, edit: { from: end, to: end, insert } };
}

function unreadCalls({ text, sections, calls }: Scan): Finding[] {
  return sections.flatMap(({ from, to }) => {
    const isAccountedFor = trackCodeOutside(text, calls, from);
    const section = text.slice(from, to);
    const starts = Array.from(section.matchAll(CALL_START), ({ 0: tag, index }) => index + tag.indexOf("<"));
    return starts.flatMap((start, index): Finding | [] => {
      if (isAccountedFor(from + start)) return [];
      const call = section.slice(start + CALL_OPENING.length, starts[index + 1]);
      const isNamed = /^\s*<cmd:tool_(?:name|id)>/.test(call);
      const message = !isNamed
        ? strings.noToolName
        : call.includes(CALL_END)
          ? strings.endInLine
          : strings.unclosedCall;
      return malformed(text, from + start, message);
    });
  });
}

/** Outside CDATA, every opening tag must have been read as one. */
function isDamaged(text: string, { call, start, end }: PlacedCall): boolean {
  if (call.old || !call.sources) return false;
  const tags = text.slice(start + CALL_OPENING.length, end).replace(/<!\[CDATA\[.*?(?:\]\]>|$)/gs, "");
  return tags.split(/^[ \t]*<cmd:(?:param\b|tool_call>)/m).length - 1 > call.sources.size;
}

function malformed(text: string, start: number, message: string): Finding {
  return { code: "malformed-call", severity: "error", ...lineAt(text, start), message };
}
