import { PRESETS, type Preset } from "../common/modes.ts";
import type { Verdict } from "./effect.ts";
import { cellLabels, rowLabels } from "./strings.ts";

/** `sandbox` allows in the sandbox and asks without one. `each-time` asks and offers no "always". */
type Cell = Verdict | "sandbox" | "each-time";

/** Every verdict starts here. Cells follow the order of `PRESETS`, and rows go from mild to severe. */
const TABLE = {
  read: ["ask", "allow", "allow", "allow"],
  write: ["ask", "allow", "allow", "allow"],
  "read-only": ["ask", "allow", "allow", "allow"],
  normal: ["ask", "sandbox", "allow", "allow"],
  tool: ["ask", "ask", "allow", "allow"],
  network: ["ask", "ask", "allow", "allow"],
  attach: ["ask", "ask", "ask", "ask"],
  protected: ["ask", "ask", "ask", "allow"],
  "leave-sandbox": ["ask", "ask", "ask", "allow"],
  unresolved: ["ask", "ask", "ask", "allow"],
  dangerous: ["deny", "ask", "allow", "allow"],
  sensitive: ["deny", "deny", "deny", "each-time"],
  outside: ["deny", "deny", "deny", "deny"],
} as const satisfies Record<string, readonly [ask: Cell, review: Cell, autopilot: Cell, full: Cell]>;

/** What the docs and `chatmd explain` call a class. */
export type Row = keyof typeof TABLE;

const ROWS = Object.keys(TABLE) as Row[];

export function cellOf(row: Row, preset: Preset): Cell {
  return TABLE[row][PRESETS.indexOf(preset)] ?? "deny";
}

export function severityOf(row: Row): number {
  return ROWS.indexOf(row);
}

/** The table for people, in their language, with one cell for each of `PRESETS`. */
export function permissionTable(): { row: Row; label: string; cells: string[] }[] {
  return ROWS.map((row) => ({
    row,
    label: rowLabels[row],
    cells: TABLE[row].map((cell) => cellLabels[cell]),
  }));
}
