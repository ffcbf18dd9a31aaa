import { homedir } from "node:os";
import { failureMessage, SettingsFailure } from "../../common/failure.ts";
import { setLanguage } from "../../common/language.ts";
import type { Layer } from "../../config/layer.ts";
import { type McpServerConfig, readServer } from "../../config/mcp-server.ts";
import { defaultSettings, type Merged, type Settings, withLayer } from "../../config/settings.ts";
import { type Proposal, splitWorkspaceLayer } from "../../config/workspace.ts";
import { withholdVariables } from "../../policy/environment.ts";
import { ruleProblem } from "../../policy/rules.ts";
import type { Host } from "../host.ts";
import { chosenPreset } from "./chosen-preset.ts";
import { userLayers } from "./config-file.ts";
import { askConsent, consentTo } from "./consent.ts";
import { keyVariables } from "./key-variables.ts";
import { strings } from "./strings.ts";
import { workspaceLayers } from "./workspace-layers.ts";

/** Reads every layer afresh, sets the language, and asks about workspace values that are new. */
export async function loadSettings(host: Host): Promise<Settings> {
  const { settings, unasked } = mergeLayers(host);
  if (!host.person || unasked.length === 0) return settings;
  // Another run may get the answer to a later one meanwhile.
  for (const proposal of unasked)
    if (consentTo(host, proposal) === "unasked" && !(await askConsent(host, proposal))) break;
  return peekSettings(host);
}

/** As `loadSettings`, but never asks: what is not yet confirmed is left out. */
export function peekSettings(host: Host): Settings {
  return mergeLayers(host).settings;
}

function mergeLayers(host: Host): { settings: Settings; unasked: Proposal[] } {
  let merged = defaultSettings();
  const add = (layer: Partial<Layer>): void => {
    merged = withLayer(merged, layer);
    withholdVariables(keyVariables(layer));
    setLanguage(merged.language === "auto" ? host.locale : merged.language);
  };
  add({});
  const user = userLayers(host);
  for (const layer of user) {
    add(layer);
    checkRules(layer);
  }

  const unasked: Proposal[] = [];
  const layers = workspaceLayers(host);
  for (const layer of layers) {
    checkRules(layer);
    const { free, proposals } = splitWorkspaceLayer(merged, layer);
    add(free);
    for (const proposal of proposals) {
      const consent = consentTo(host, proposal);
      if (consent === "given") add(proposal.change);
      if (consent === "unasked") unasked.push(proposal);
      if (consent === "unasked" || consent === "untrusted")
        add({ warnings: [strings[consent](JSON.stringify(proposal.key), layer.source.label)] });
    }
  }
  const preset = chosenPreset(host, user, layers);
  if (preset) add({ values: { preset } });
  return { settings: withServers(merged, host), unasked };
}

function checkRules({ values, source }: Layer): void {
  for (const rule of Object.values(values.rules ?? {}).flat()) {
    const problem = ruleProblem(rule);
    if (problem) throw new SettingsFailure(`${source.label}: ${problem}`);
  }
}

function withServers(merged: Merged, host: Host): Settings {
  const servers: [string, McpServerConfig][] = [];
  const problems: [string, string][] = [];
  for (const [name, entry] of merged.serverEntries) {
    try {
      const server = readServer(entry, { env: process.env, home: homedir(), root: host.roots()[0] });
      if (server) servers.push([name, server]);
    } catch (error) {
      problems.push([name, failureMessage(error)]);
    }
  }
  return { ...merged, mcpServers: Object.fromEntries(servers), mcpProblems: Object.fromEntries(problems) };
}
