import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import manifest from "../../../package.json" with { type: "json" };

/** Plain data, so that one server can be handed to tests in other processes. */
export interface CodeServer {
  readonly url: string;
  /** The server's HOME, which holds its settings and the product's config and data. */
  readonly home: string;
}

export interface ServerOptions {
  /** Folders of unpacked extensions to install beside the product and the probe. */
  readonly extensions?: readonly string[];
  /** Leaves workspace trust on, so that every folder starts untrusted. */
  readonly workspaceTrust?: boolean;
}

const VSIX = join(import.meta.dirname, "../../..", `${manifest.name}-${manifest.version}.vsix`);

/** No pop-ups, no network, and dialogs that a page can see. */
export const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "editor.minimap.enabled": false,
};

export function findProgram(name: string): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`The editor tests need ${name} on PATH.`);
  return found;
}

/** Starts a real VS Code with the packaged extension installed. */
export async function startCodeServer(options: ServerOptions = {}) {
  const prefix = process.env.CODE_SERVER_PREFIX;
  const program = prefix ? join(prefix, "bin/code-server") : findProgram("code-server");
  const home = realpathSync(mkdtempSync(join(tmpdir(), "chatmd-editor-")));
  const env = {
    // The launcher takes `node` from PATH, and needs its own.
    PATH: [dirname(program), process.env.PATH].join(delimiter),
    HOME: home,
    EXTENSIONS_GALLERY: "{}",
    PROBE_FOLDER: home,
  };
  const folders = [`--user-data-dir=${home}/user`, `--extensions-dir=${home}/extensions`];
  mkdirSync(join(home, "user/User"), { recursive: true });
  writeFileSync(join(home, "user/User/settings.json"), JSON.stringify(QUIET_SETTINGS));
  for (const folder of [join(import.meta.dirname, "probe"), ...(options.extensions ?? [])])
    cpSync(folder, join(home, "extensions", basename(folder)), { recursive: true });
  await promisify(execFile)(program, [...folders, `--install-extension=${VSIX}`], { env });

  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  if (!options.workspaceTrust) flags.push("--disable-workspace-trust");
  const child = spawn(program, [...folders, ...flags], { env, detached: true });
  const exited = once(child, "exit");
  const endGroup = () => void process.kill(-child.pid, "SIGKILL");
  const exit = () => process.exit(1);
  process.once("exit", endGroup).once("SIGTERM", exit).once("SIGINT", exit);

  const url = await new Promise<string>((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer) => {
      output += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`code-server ended:\n${output}`)));
  });
  const stop = async () => {
    process.off("exit", endGroup).off("SIGTERM", exit).off("SIGINT", exit);
    endGroup();
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  return { url, home, stop };
}
