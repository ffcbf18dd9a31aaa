import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { statsAt } from "../../storage/stats.ts";
import { resolved } from "./files.ts";
import { type Backend, type Layout, pathsOf, type Rule } from "./layout.ts";
import { findProgram, trustedPath } from "./programs.ts";

/** Where services keep their sockets, which a read-only mount does not stop anyone from connecting to. */
const SERVICE_FOLDERS = ["/run", "/var/run", "/var/tmp", "/mnt/wsl", "/mnt/wslg"];

/** Landlock's two calls, to make a ruleset that scopes abstract sockets and to enter it. Linux 6.12 has it. */
const SCOPE_SOCKETS = `$attributes = pack "Q3", 0, 0, 1; $ruleset = syscall 444, $attributes, 24, 0;
syscall 446, $ruleset, 0 if $ruleset >= 0; exec @ARGV`;

export function bubblewrap(program: string): Backend {
  return (layout) => {
    const emptied = SERVICE_FOLDERS.filter((folder) => statsAt(folder)?.isDirectory());
    const replaced = ["/tmp", ...emptied];
    return [
      program,
      ...["--die-with-parent", "--new-session", "--cap-drop", "ALL"],
      ...["--unshare-user-try", "--unshare-pid", "--unshare-ipc"],
      ...(layout.network === "none" ? ["--unshare-net"] : []),
      ...["--ro-bind", "/", "/", "--dev", "/dev", "--bind", layout.tempFolder, "/tmp"],
      ...emptied.flatMap((folder) => ["--tmpfs", folder]),
      ...neededInReplaced(layout, replaced).flatMap((path) => ["--ro-bind-try", resolved(path), path]),
      ...layout.rules.flatMap((rule) => mount(rule, layout.pinned)),
      ...hostSockets(layout, replaced).flatMap((path) => mount({ kind: "hideFile", path }, [])),
      ...pathsOf(layout, "hideFolder").flatMap((folder) => ["--remount-ro", folder]),
      ...["--proc", "/proc", "--chdir", layout.cwd, "--"],
      ...(layout.network === "host" ? withoutAbstractSockets(layout) : []),
    ];
  };
}

function mount(rule: Rule, pinned: readonly string[]): string[] {
  const { path } = rule;
  switch (rule.kind) {
    case "write": {
      const bind = ["--bind", path, path];
      const pins = pinned
        .filter((folder) => isInside(path, folder) && !statsAt(folder)?.isFile())
        .sort((a, b) => b.length - a.length);
      // A mount point cannot be renamed, even once a second bind has covered it. Covered, it is no boundary
      // either, so files still move in and out of a pinned folder.
      return pins.length === 0 ? bind : [...bind, ...pins.flatMap((folder) => ["--tmpfs", folder]), ...bind];
    }
    case "protect":
      return ["--ro-bind-try", rule.standIn ?? path, path];
    case "show":
      return ["--ro-bind-try", path, path];
    case "hideFolder":
      return ["--tmpfs", path];
    case "hideFile":
      // A device on such a mount cannot be opened, and git cannot commit it as an empty file.
      return ["--ro-bind", rule.standIn ?? "/dev/null", path];
  }
}

/** Sockets with no file, such as X11's, come with the host's network. Node cannot make a system call. */
function withoutAbstractSockets(layout: Layout): string[] {
  const perl = findProgram("perl", pathsOf(layout, "write"));
  return perl ? ["/usr/bin/env", "PERL_BADLANG=0", perl, "-e", SCOPE_SOCKETS, "--"] : [];
}

/** What lies in a replaced folder but must be there: name servers, and tools from fnm or NixOS. */
function neededInReplaced(layout: Layout, replaced: readonly string[]): string[] {
  const tools = trustedPath(pathsOf(layout, "write")).map((folder) =>
    basename(folder) === "bin" && !replaced.includes(dirname(folder)) ? dirname(folder) : folder,
  );
  return [...new Set([layout.home, resolved("/etc/resolv.conf"), ...tools])].filter(
    (path) => isInsideAny(replaced, path) && !replaced.includes(path),
  );
}

/** The sockets outside the replaced folders, such as Docker Desktop's and 1Password's under home. */
function hostSockets(layout: Layout, replaced: readonly string[]): string[] {
  const listed = readFileSync("/proc/net/unix", "utf8").match(/(?<=\d )\/.*/g) ?? [];
  const named = [process.env.SSH_AUTH_SOCK, process.env.DOCKER_HOST?.replace("unix://", "")];
  const mounted = [layout.home, ...pathsOf(layout, "write", "show")];
  const exempt = [layout.tempFolder, ...pathsOf(layout, "hideFolder")];
  const visible = (path: string): boolean =>
    !isInsideAny(exempt, path) && (!isInsideAny(replaced, path) || isInsideAny(mounted, path));
  return [...new Set([...listed, ...named])]
    .filter((path): path is string => path !== undefined && visible(path))
    .map(resolved)
    .filter((path) => visible(path) && statsAt(path)?.isSocket());
}
