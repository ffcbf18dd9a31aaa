import { join } from "node:path";
import { failureMessage } from "../../common/failure.ts";
import { entriesOf, type Layer, readLayer, type Source } from "../../config/layer.ts";
import type { Host } from "../host.ts";
import { readSettings, settingsBytes } from "./config-file.ts";
import { strings } from "./strings.ts";

/** What the workspace's files ask for, the weakest first. Anyone may have written them. */
export function workspaceLayers(host: Host): Layer[] {
  const roots = host.roots().toReversed();
  const serverLists = roots.flatMap((root) => [
    ...serverList(root, ".mcp.json"),
    ...serverList(root, ".vscode/mcp.json"),
  ]);
  const inEditor = host.editorSettings?.();
  if (!inEditor) return [...serverLists, ...roots.flatMap(folderSettings)];
  const source: Source = { kind: "workspace", label: strings.workspaceSettings, root: host.roots()[0] };
  const folders = inEditor.hasWorkspaceFile ? roots.flatMap(folderSettings) : [];
  return [...serverLists, readLayer(inEditor.workspace, source), ...folders];
}

function folderSettings(root: string): Layer[] {
  const path = join(root, ".vscode", "settings.json");
  const source: Source = { kind: "workspace", label: path, root };
  const bytes = settingsBytes(path);
  // A fault in a file that says nothing to us is no reason to stop. In one that does, it may hide a rule.
  if (!bytes?.toString("latin1").replaceAll("\0", "").includes('"chatmd')) return [];
  return [readLayer(readSettings(bytes, path), source)];
}

function serverList(root: string, name: string): Layer[] {
  const path = join(root, name);
  const source: Source = { kind: "mcp-json", label: path, root };
  const empty: Layer = { source, values: {}, apiConfigs: [], mcpServers: [], warnings: [] };
  try {
    const bytes = settingsBytes(path);
    if (!bytes) return [];
    const { mcpServers, servers } = readSettings(bytes, path);
    return [{ ...empty, mcpServers: entriesOf(mcpServers ?? servers, source, "mcpServers") }];
  } catch (error) {
    return [{ ...empty, warnings: [failureMessage(error)] }];
  }
}
