export const ROLES = ["user", "assistant", "system", "tool_execute", "settings", "summary"] as const;
export type Role = (typeof ROLES)[number];

export const SECTIONS = ["thinking", "text", "server_tool", "server_tool_results"] as const;
export type Section = (typeof SECTIONS)[number];

const PADDING = "[^\\S\\r\\n]*";
const BLOCK_MARKER = new RegExp(`# %% (${ROLES.join("|")})${PADDING}(?:\\r\\n|\\n|\\r|$)`, "gi");
const SECTION_MARKER = new RegExp(`## %% (${SECTIONS.join("|")})${PADDING}(?:\\n|$)`, "gi");
const MARKER_SHAPE = new RegExp(
  `(^|\\n)(?:(# )(?=%{2,} (?:${ROLES.join("|")})${PADDING}(?:\\n|$))|(## )(?=%{2,} (?:${SECTIONS.join("|")})${PADDING}(?:\\n|$)))%`,
  "gi",
);

/** `end` is past the marker's line end. */
interface Marker<Name> {
  readonly name: Name;
  readonly start: number;
  readonly end: number;
}

export function findBlockMarkers(text: string): Marker<Role>[] {
  return findMarkers(text, BLOCK_MARKER);
}

export function findSectionMarkers(text: string): Marker<Section>[] {
  return findMarkers(text, SECTION_MARKER);
}

// The line start is checked here, since a pattern that opens with a literal is many times faster.
function findMarkers<Name>(text: string, pattern: RegExp): Marker<Name>[] {
  const markers: Marker<Name>[] = [];
  if (!text.includes("%%")) return markers;
  for (const { 0: line, 1: name = "", index } of text.matchAll(pattern)) {
    if (index === 0 || text[index - 1] === "\n" || text[index - 1] === "\r")
      markers.push({ name: name.toLowerCase() as Name, start: index, end: index + line.length });
  }
  return markers;
}

export function blockMarker(role: Role): string {
  return `# %% ${role}\n`;
}

export function sectionMarker(section: Section): string {
  return `## %% ${section}\n`;
}

/** A content line that is shaped like a marker gains one `%`. */
export function escapeMarkers(text: string): string {
  return text.includes("%%") ? text.replace(MARKER_SHAPE, "$&%") : text;
}

export function unescapeMarkers(text: string): string {
  return text.includes("%%%") ? text.replace(MARKER_SHAPE, "$1$2$3") : text;
}

/** Whether more characters could turn this last, unfinished line into a marker's shape. */
export function mayBecomeMarker(line: string): boolean {
  return /^#{1,2}(?: (?:%+(?: [a-z_]{0,20})?)?)?$/i.test(line);
}
