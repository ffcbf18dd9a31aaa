import type { Spec } from "./spec.ts";

const CONTEXT = "-A -B -C -m --after-context --before-context --context --max-count";

export const UTILITIES: Readonly<Record<string, Spec>> = {
  "echo true false : pwd exit return break continue sleep seq yes expr tr basename dirname": {
    operands: "text",
  },
  "whoami id groups uname arch nproc uptime free df tty locale cal getconf sw_vers": { operands: "text" },
  "printenv which type whereis pgrep": { operands: "text" },
  wait: { operands: "text", unless: "-p" },

  ls: { operands: "list", text: "--ignore --hide" },
  "readlink realpath": { operands: "list" },
  stat: { operands: "list", text: "-c --format --printf" },
  du: { operands: "list", text: "--exclude", reads: "-X --exclude-from", unless: "--files0-from" },
  tree: { operands: "list", text: "-I -P", unless: "-o -R --fromfile --fromtabfile --hintro --houtro" },

  "cat tac nl head tail rev comm join cmp od column fold fmt expand unexpand": { operands: "read" },
  "md5 md5sum sha1sum sha256sum sha512sum shasum cksum": { operands: "read", unless: "-c --check" },
  hexdump: { operands: "read", reads: "-f" },
  base64: { operands: "read", reads: "-i", writes: "-o --output" },
  file: { operands: "read", unless: "-C --compile -f --files-from -m -M --magic-file" },
  wc: { operands: "read", unless: "--files0-from" },
  "cut paste": { operands: "read", text: "-d -f -c -b --delimiter --output-delimiter", ordered: true },
  sort: {
    operands: "read",
    text: "-t -k --field-separator --key",
    reads: "--random-source",
    writes: "-o --output -T --temporary-directory",
    runs: "--compress-program",
    unless: "--files0-from",
  },
  "grep egrep fgrep": {
    operands: "read",
    pattern: "-e -f --regexp --file",
    text: `${CONTEXT} -e --regexp --include --include-dir --exclude --exclude-dir -d --directories -D --devices
      --label --group-separator --binary-files`,
    reads: "-f --file --exclude-from",
    scans: "-r -R -d --recursive --dereference-recursive --directories",
  },
  rg: {
    operands: "read",
    pattern: "-e -f --regexp --file --files",
    text: `${CONTEXT} -e --regexp -g --glob --iglob -t --type -T --type-not -r --replace -M --max-depth`,
    reads: "-f --file --ignore-file",
    runs: "--pre --hostname-bin",
    scans: true,
  },
  "ag ack": { operands: "any", pattern: "", text: CONTEXT },
  yq: { operands: "any", pattern: "--from-file" },

  "rm rmdir unlink mkdir tee mv shred chmod chown chgrp": { operands: "write" },
  "touch truncate": { operands: "write", text: "-d -t -s", reads: "-r --reference" },
  "cp install": { operands: "copy", text: "-m", writes: "-t --target-directory" },
  rsync: { operands: "any", text: "--exclude --include --filter", runs: "-e --rsh" },
  gh: { operands: "any", text: "-t --title -b --body -q --jq -S --search" },
};
