import { join } from "node:path";
import { homePaths } from "../../common/home-paths.ts";
import { globToRegex } from "../../policy/path-matching.ts";
import {
  SENSITIVE_FOLDER_NAMES,
  SENSITIVE_NAME_EXCEPTIONS,
  SENSITIVE_NAMES,
} from "../../policy/sensitive.ts";
import { statsAt } from "../../storage/stats.ts";
import { resolved } from "./files.ts";
import { type Backend, type Layout, pathsOf, type Rule } from "./layout.ts";

/** What compilers, runtimes and file watchers ask of the system. None of these starts a program. */
const SERVICES = [
  "system.opendirectoryd.libinfo",
  "system.opendirectoryd.membership",
  "system.logger",
  "system.notification_center",
  "logd",
  "bsd.dirhelper",
  "FSEvents",
  "PowerManagement.control",
];
/** Name lookup, proxy settings and certificate checks. */
const NETWORK_SERVICES = [
  "SystemConfiguration.configd",
  "SystemConfiguration.DNSConfiguration",
  "networkd",
  "trustd.agent",
  "ocspd",
  "SecurityServer",
];
/** Trust stores under home, which TLS needs. */
const PUBLIC_CERTIFICATES = ["*.crt", "*.cer", "*cert.pem", "*ca.pem", "*bundle.pem", "roots.pem"];

const BASE = `(version 1)
(deny default)
; The default does not cover these. The first would show the environment of other processes.
(deny process-info* file-link)
; These two change a file through a descriptor that was opened for reading.
(deny system-fcntl (fcntl-command 80 110))
; A folder is cloned whole, with no look at the hidden files in it.
(deny file-clone (vnode-type DIRECTORY))
(allow process-exec process-fork file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket (socket-domain AF_UNIX) (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|stdout|stderr|ptmx|dtracehelper|fd/[0-9]+)$"))
(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
; Apple's own tools ignore TMPDIR: mktemp, clang's module cache and here-documents in bash 3.
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/(T/(tmp[.]|TemporaryItems)|C/clang)"))
(allow file-write* (regex #"^/private/(var/)?tmp/sh-thd"))`;

export const seatbelt: Backend = (layout) => ["/usr/bin/sandbox-exec", "-p", profile(layout), "--"];

export function seatbeltVariables({ rules, home }: Layout, temp: string): Record<string, string> {
  const inUse = resolved(homePaths([".npmrc"], home, process.env).at(-1) ?? "");
  const npmrc = rules.find(({ path }) => path === inUse);
  return {
    // The shared cache tells /usr/bin/git and its like what to run, outside the sandbox too.
    xcrun_db: join(temp, "xcrun_db"),
    // Seatbelt cannot put one file in the place of another.
    ...(npmrc?.kind === "hideFile" && npmrc.standIn && { npm_config_userconfig: npmrc.standIn }),
  };
}

/** Of the rules for one operation the last that matches counts, but `file-write*` never overrides `file-write-unlink`. */
function profile(layout: Layout): string {
  const { rules, pinned, home, tempFolder, network } = layout;
  const sensitive = `(require-any ${named(SENSITIVE_NAMES, "$")} ${named(SENSITIVE_FOLDER_NAMES, "/")})`;
  const shared = `(require-any ${named([...SENSITIVE_NAME_EXCEPTIONS, ...PUBLIC_CERTIFICATES], "$")})`;
  return [
    BASE,
    allowServices(SERVICES),
    ...(network === "host" ? online() : offline()),
    `(allow network-bind network-inbound network-outbound (subpath ${quoted(tempFolder)}))`,
    `(deny file-read* (require-all (subpath ${quoted(home)}) (vnode-type REGULAR-FILE) ${sensitive} (require-not ${shared})))`,
    ...rules.map(clause),
    ...[...pinned, ...pathsOf(layout, "write").filter((path) => statsAt(path)?.isDirectory())].map(
      (path) => `(deny file-write-unlink (literal ${quoted(path)}))`,
    ),
  ].join("\n");
}

function online(): string[] {
  const lookup = '(allow network-outbound (literal "/private/var/run/mDNSResponder"))';
  return [...allowAddresses("*:*"), allowServices(NETWORK_SERVICES), lookup];
}

/** A proxy on this machine would be a way from its loopback to everywhere. */
function offline(): string[] {
  const ports = Object.entries(process.env).flatMap(([name, value = ""]) =>
    /_proxy$/i.test(name) && !/^no_/i.test(name) ? (/:(\d{1,5})\/?$/.exec(value)?.[1] ?? []) : [],
  );
  const denials = [...new Set(ports)].map(
    (port) => `(deny network-outbound (remote ip "localhost:${port}"))`,
  );
  return [...allowAddresses("localhost:*"), ...denials];
}

function clause({ kind, path }: Rule): string {
  const tree = `(subpath ${quoted(path)})`;
  switch (kind) {
    case "write":
      return `(allow file-read* file-write* file-link ${tree})`;
    case "show":
      return `(allow file-read* ${tree})`;
    case "protect":
      return `(deny file-write* file-link ${tree})`;
    case "hideFile":
      return `(deny file-read* file-write* file-link ${tree})`;
    case "hideFolder":
      // Resolving the path of something shown inside it needs the folders on the way.
      return `(deny file-read* file-write* file-link ${tree})\n(allow file-read-metadata (require-all ${tree} (vnode-type DIRECTORY)))`;
  }
}

function allowServices(names: readonly string[]): string {
  return `(allow mach-lookup ${names.map((name) => `(global-name "com.apple.${name}")`).join(" ")})`;
}

function allowAddresses(addresses: string): string[] {
  return [
    `(allow network-bind network-inbound (local ip "${addresses}"))`,
    `(allow network-outbound (remote ip "${addresses}"))`,
  ];
}

/** In any letter case, for which Seatbelt has no flag. */
function named(globs: readonly string[], end: string): string {
  const anyCase = (glob: string): string =>
    globToRegex(glob).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return globs.map((glob) => `(regex #"/${anyCase(glob)}${end}")`).join(" ");
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
