import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isInside } from "../../common/paths.ts";
import { isInsideAny } from "../../policy/names.ts";
import { resolved, statOf } from "./files.ts";
import type { Backend, Layout, Rule } from "./layout.ts";
import { trustedPath } from "./programs.ts";

/** Where services keep their sockets, which a read-only mount does not stop anyone from connecting to. */
const SERVICE_FOLDERS = ["/run", "/var/run", "/var/tmp", "/mnt/wsl", "/mnt/wslg"];

export function bubblewrap(program: string): Backend {
  return (layout) => {
    const emptied = SERVICE_FOLDERS.filter((folder) => statOf(folder)?.isDirectory());
    const replaced = ["/tmp", ...emptied];
    const hiddenFolders = layout.rules.filter(({ kind }) => kind === "hideFolder").map(({ path }) => path);
    return [
      program,
      ...["--die-with-parent", "--new-session", "--cap-drop", "ALL"],
      ...["--unshare-user-try", "--unshare-pid", "--unshare-ipc"],
      ...(layout.network === "none" ? ["--unshare-net"] : []),
      ...["--ro-bind", "/", "/", "--bind", layout.tempFolder, "/tmp"],
      ...emptied.flatMap((folder) => ["--tmpfs", folder]),
      ...stillNeeded(layout, replaced).flatMap((path) => ["--ro-bind-try", resolved(path), path]),
      ...layout.rules.flatMap((rule) => mount(rule, layout.pinned)),
      ...hostSockets(layout, replaced, hiddenFolders).flatMap((path) =>
        mount({ kind: "hideFile", path }, []),
      ),
      ...hiddenFolders.flatMap((folder) => ["--remount-ro", folder]),
      ...["--dev", "/dev", "--proc", "/proc", "--chdir", layout.cwd, "--"],
    ];
  };
}

function mount(rule: Rule, pinned: readonly string[]): string[] {
  const { path } = rule;
  switch (rule.kind) {
    case "write": {
      const bind = ["--bind", path, path];
      const pins = pinned.filter((folder) => isInside(path, folder)).sort((a, b) => b.length - a.length);
      // A mount point cannot be renamed, even once a second bind has covered it. Covered, it is no boundary
      // either, so files still move in and out of a pinned folder.
      return pins.length === 0 ? bind : [...bind, ...pins.flatMap((folder) => ["--tmpfs", folder]), ...bind];
    }
    case "protect":
    case "show":
      return ["--ro-bind-try", path, path];
    case "hideFolder":
      return ["--tmpfs", path];
    case "hideFile":
      // A device on such a mount cannot be opened, and git cannot commit it as an empty file.
      return ["--ro-bind", rule.standIn ?? "/dev/null", path];
  }
}

/** What lies in a replaced folder but must be there: name servers, and tools from fnm or NixOS. */
function stillNeeded({ rules, home }: Layout, replaced: readonly string[]): string[] {
  const writable = rules.filter(({ kind }) => kind === "write").map(({ path }) => path);
  const tools = trustedPath(writable).map((folder) =>
    basename(folder) === "bin" && !replaced.includes(dirname(folder)) ? dirname(folder) : folder,
  );
  return [...new Set([home, resolved("/etc/resolv.conf"), ...tools])].filter(
    (path) => isInsideAny(replaced, path) && !replaced.includes(path),
  );
}

/** Those that lie elsewhere, such as Docker Desktop's and 1Password's under home. */
function hostSockets(
  { rules, home, tempFolder }: Layout,
  replaced: readonly string[],
  hidden: readonly string[],
): string[] {
  const listed = readFileSync("/proc/net/unix", "utf8").match(/(?<=\d )\/.*/g) ?? [];
  const named = [process.env.SSH_AUTH_SOCK, process.env.DOCKER_HOST?.replace("unix://", "")];
  const mounted = [
    home,
    ...rules.filter(({ kind }) => kind === "write" || kind === "show").map(({ path }) => path),
  ];
  const visible = (path: string): boolean =>
    !isInsideAny([tempFolder, ...hidden], path) &&
    (!isInsideAny(replaced, path) || isInsideAny(mounted, path));
  return [...new Set([...listed, ...named])]
    .filter((path): path is string => path !== undefined && visible(path))
    .map(resolved)
    .filter((path) => visible(path) && statOf(path)?.isSocket());
}
