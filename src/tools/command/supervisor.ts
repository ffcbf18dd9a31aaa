/**
 * A command runs under a small supervisor, which is the only thing left to stop it when the host is killed.
 * Its stdin is a lifeline: when that closes, the command's whole tree is ended. Its stdout carries all
 * output, and its stderr one line with the exit code.
 */

/** Prints each process's id, parent and group. Slim containers have no `ps`, and macOS has no `/proc`. */
const LIST_PROCESSES = `{
  ps -A -o pid= -o ppid= -o pgid= ||
    cat /proc/[0-9]*/status | awk '/^Pid:/ { pid = $2 } /^PPid:/ { parent = $2 } /^NSpgid:/ { print pid, parent, $2 }'
}`;

/**
 * Prints the descendants of the process group `group` that have left it. Parents come first, since a shell
 * that outlives its child by a moment would start its next command.
 */
const LIST_STRAYS = `
  { parent[$1] = $2; member[$1] = ($3 == group) }
  END {
    for (pid in parent) if (!member[pid]) {
      up = pid
      for (hops = 0; hops < 999 && (up in parent) && !member[up]; hops++) up = parent[up]
      if ((up in parent) && member[up]) generation[hops] = generation[hops] " " pid
    }
    for (hops = 1; hops in generation; hops++) print generation[hops]
  }`;

/**
 * Takes the command's record and PATH, then its argv. The output goes through `cat` because Node's pipes are
 * sockets, on which `echo > /dev/stderr` fails.
 */
export const POSIX_SUPERVISOR = `
trap '' TERM
exec 3<&0 4>&2 </dev/null 2>/dev/null
{
  read -r _ <&3
  strays=$(${LIST_PROCESSES} | awk -v group=$$ '${LIST_STRAYS}')
  kill -TERM 0 $strays
  [ -f "$1" ] && echo >> "$1"
  sleep 1
  kill -KILL $strays 0
} >/dev/null 4>&- &
{
  (trap - TERM; PATH=$2; shift 2; exec "$@" 2>&1 3<&- 4>&-)
  echo $? >&4
  kill -TERM 0
} | cat`;

/** For `node -e`. Takes the path of taskkill, then the command's argv. */
export const WINDOWS_SUPERVISOR = `
const { spawn, spawnSync } = require("node:child_process");
const [taskkill, program, ...args] = process.argv.slice(1);
const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
// Windows soon gives the id of an ended process to another.
const stop = () => {
  if (child.exitCode === null) spawnSync(taskkill, ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true });
  // A company's policy may forbid taskkill.
  child.kill();
};
const leave = () => process.stdout.write("", () => process.exit());
child.stdout.pipe(process.stdout, { end: false });
child.stderr.pipe(process.stdout, { end: false });
child.on("error", (error) => { console.log(error.message); console.error("127"); });
child.on("exit", (code) => { console.error(String(code ?? 1)); setTimeout(leave, 500); });
child.on("close", leave);
process.stdout.on("error", stop);
process.stdin.on("close", stop).resume();`;
