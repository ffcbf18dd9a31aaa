import { plainText } from "../word.ts";
import { type Behaviour, dangerous, guessedPaths, NORMAL, type Program, pathUses } from "./behaviour.ts";
import { readArguments } from "./options.ts";

interface Client {
  /** Options whose value is text, text or `@file`, a file that is read, or a file that is written. */
  readonly text: string;
  readonly data?: string;
  readonly reads: string;
  readonly writes: string;
  /** Options that can send the request somewhere other than its address. */
  readonly reroutes: string;
}

const CURL: Client = {
  text: `-X --request -A --user-agent -e --referer -u --user -m --max-time --connect-timeout -r --range
    --retry --retry-delay --retry-max-time --data-raw --noproxy --max-redirs --url`,
  data: "-d --data --data-binary --data-urlencode --json -F --form -H --header -w --write-out -b --cookie",
  reads: "-T --upload-file --cacert -E --cert --key",
  writes: "-o --output --output-dir -D --dump-header -c --cookie-jar",
  reroutes: `-x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --resolve --connect-to
    -K --config --unix-socket --abstract-unix-socket --doh-url --expand-url`,
};

const WGET: Client = {
  text: "--header --post-data --method -t --tries -T --timeout -U --user-agent",
  reads: "--post-file --body-file",
  writes: "-O --output-document -o --output-file -P --directory-prefix",
  reroutes: "-i --input-file -e --execute --config -H --span-hosts --use-askpass",
};

export const NETWORK_CLIENTS: Readonly<Record<string, Program>> = {
  curl: (args) => download(CURL, args),
  wget: (args) => download(WGET, args),
  "nc ncat netcat telnet http https xh": (args) => {
    const host = readArguments(args, "-w").operands.find((operand) => !/^[A-Z]+$/.test(operand)) ?? "";
    const local =
      isLoopback(host.replace(/^:/, "localhost:")) &&
      !args.some((arg) => /^-\w*[ecx]|^--(sh-)?exec|^--proxy/.test(arg));
    return { ...(local ? NORMAL : dangerous("remote")), downloads: true, paths: guessedPaths(args, "read") };
  },
};

function download({ text, data, reads, writes, reroutes }: Client, args: readonly string[]): Behaviour {
  const { operands, has, valuesOf } = readArguments(args, [text, data, reads, writes].join(" "));
  const addresses = [...operands, ...valuesOf("--url")];
  const sent = valuesOf(data).flatMap((value) => /^(?:[\w-]*=?)[@<]([^;]*)/.exec(value)?.[1] ?? []);
  return {
    ...(addresses.every(isLoopback) && !has(reroutes) ? NORMAL : dangerous("remote")),
    downloads: true,
    paths: [
      ...guessedPaths(
        addresses.filter((address) => /^file:/i.test(address)),
        "read",
      ),
      ...pathUses([...sent, ...valuesOf(reads)], "read"),
      ...pathUses(valuesOf(writes), "write"),
    ],
  };
}

/** Strict, because clients disagree on odd addresses. Only the port may be unknown. */
function isLoopback(address: string): boolean {
  return /^(https?:\/\/)?(localhost|127(\.\d{1,3}){3}|0\.0\.0\.0|\[::1\])(:[\d…]*)?([/?#]|$)/i.test(
    plainText(address),
  );
}
