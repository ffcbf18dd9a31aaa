import { SENSITIVE_NAME_EXCEPTIONS, SENSITIVE_NAMES } from "../../policy/sensitive.ts";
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
(allow process-exec process-fork file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket (socket-domain AF_UNIX) (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|stdout|stderr|ptmx|dtracehelper|fd/[0-9]+)$"))
(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
; Apple's own tools ignore TMPDIR: mktemp, xcrun, clang's module cache and here-documents in bash 3.
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/(T/(tmp[.]|xcrun_db|TemporaryItems)|C/clang)"))
(allow file-write* (regex #"^/private/(var/)?tmp/sh-thd"))`;

export const seatbelt: Backend = (layout) => ["/usr/bin/sandbox-exec", "-p", profile(layout), "--"];

/** Of the rules that match, the last one counts. */
function profile(layout: Layout): string {
  const { rules, pinned, home, tempFolder, network } = layout;
  return [
    BASE,
    allowServices(SERVICES),
    ...(network === "host" ? allowAddresses("*:*") : allowAddresses("localhost:*")),
    ...(network === "host"
      ? [
          allowServices(NETWORK_SERVICES),
          '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
        ]
      : []),
    `(allow network-bind network-inbound network-outbound (subpath ${quoted(tempFolder)}))`,
    `(deny file-read* (require-all (subpath ${quoted(home)}) (vnode-type REGULAR-FILE) ${named(SENSITIVE_NAMES)} (require-not ${named([...SENSITIVE_NAME_EXCEPTIONS, ...PUBLIC_CERTIFICATES])})))`,
    ...rules.map(clause),
    ...[...pinned, ...pathsOf(layout, "write")].map(
      (path) => `(deny file-write-unlink (literal ${quoted(path)}))`,
    ),
  ].join("\n");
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

function named(globs: readonly string[]): string {
  const patterns = globs.map((glob) => `(regex #"/${glob.replaceAll(".", "[.]").replace("*", "[^/]*")}$")`);
  return `(require-any ${patterns.join(" ")})`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
