import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { Failure, messageOf, SettingsFailure } from "../../common/failure.ts";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { makeLink } from "../../storage/checkpoints/restore.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import { realPath } from "../../storage/real-path.ts";
import { gitFolderOf } from "../../tools/sandbox/repositories.ts";
import { strings } from "./strings.ts";

/** A copy of the workspace. Each root keeps its whole path below it, so that routes between roots hold. */
interface Scratch {
  readonly folder: string;
  copyOf(realPath: string): string;
  remove(): void;
}

/** `roots` are real. With a `revision`, the copy has that commit's files, and today's ignored ones. */
export function copyWorkspace(roots: readonly string[], revision: string | undefined): Scratch {
  const folder = realPath(fs.mkdtempSync(join(tmpdir(), "chatmd-replay-")));
  const scratch: Scratch = {
    folder,
    copyOf: (path) => join(folder, path.replace(/^([a-z]):/i, "$1")),
    // A command may have left what cannot be removed, and that must not hide the report.
    remove: () =>
      void fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {}),
  };
  try {
    // The sandbox lets a command write to the repository around its root.
    if (checkoutOf(folder)) fs.mkdirSync(join(folder, ".git"));
    const copy = copier(roots, scratch);
    for (const root of roots.toSorted()) {
      if (revision !== undefined) checkOut(root, revision, scratch, copy);
      else if (!fs.existsSync(scratch.copyOf(root))) copy(root);
    }
    return scratch;
  } catch (error) {
    scratch.remove();
    throw error instanceof Failure ? error : new Failure(strings.cannotCopy(messageOf(error)));
  }
}

/** Nothing in the copy leads back into the original: no link, and no pointer to a git folder. */
function copier(roots: readonly string[], { folder, copyOf }: Scratch): (path: string) => void {
  const leftOut = [folder, realPath(configFolder()), realPath(dataFolder())];

  function linkTarget(link: string): string {
    const target = fs.readlinkSync(link);
    const named = resolve(dirname(link), target);
    if (!isAbsolute(target) && isInsideAny(roots, named)) return target;
    const real = fs.existsSync(link) ? realPath(link) : named;
    return isInsideAny(roots, real) ? copyOf(real) : named;
  }

  function isForeignPointer(path: string): boolean {
    if (!/[\\/]\.git$/.test(path)) return false;
    return (
      !/^gitdir: \./.test(fs.readFileSync(path, "utf8")) || !isInsideAny(roots, gitFolderOf(dirname(path)))
    );
  }

  function copy(path: string): void {
    const stats = fs.lstatSync(path);
    const place = copyOf(path);
    if (stats.isSymbolicLink()) makeLink(linkTarget(path), place);
    else if (stats.isDirectory() && !leftOut.includes(path)) {
      fs.mkdirSync(place, { recursive: true });
      for (const name of fs.readdirSync(path)) copy(join(path, name));
    } else if (stats.isFile() && !isForeignPointer(path))
      fs.copyFileSync(path, place, fs.constants.COPYFILE_FICLONE);
    else return;
    // Build tools go by these.
    fs.lutimesSync(place, stats.atime, stats.mtime);
  }
  return copy;
}

function checkOut(root: string, revision: string, { copyOf }: Scratch, copy: (path: string) => void): void {
  // A git hook that runs this would otherwise point every command at the original.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG|EXEC)/.test(name)),
  );
  function git(cwd: string, ...args: string[]): string {
    try {
      return execFileSync("git", args, {
        cwd,
        env,
        encoding: "utf8",
        stdio: "pipe",
        maxBuffer: Infinity,
      }).trimEnd();
    } catch (error) {
      const reason = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      throw new SettingsFailure(strings.badRevision(revision, root, reason));
    }
  }
  const top = realPath(git(root, "rev-parse", "--show-toplevel"));
  const clone = copyOf(top);
  if (!fs.existsSync(join(clone, ".git"))) {
    const commit = git(root, "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
    const branch = git(root, "branch", "--show-current");
    git(top, "clone", "--quiet", "--no-checkout", "--no-hardlinks", "--origin=origin", "--", top, clone);
    git(clone, "checkout", "--quiet", ...(branch ? ["-B", branch] : []), commit);
    git(clone, "remote", "remove", "origin");
    for (const key of ["user.name", "user.email"]) {
      const value = git(root, "config", "--default=", "--get", key);
      if (value) git(clone, "config", "--", key, value);
    }
  }
  fs.mkdirSync(copyOf(root), { recursive: true });
  // No commit holds the dependencies that its tests need.
  const ignored = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory");
  for (const path of ignored.split("\0").flatMap((name) => (name ? resolve(root, name) : []))) {
    const place = copyOf(path);
    // The revision may have a link where today there is a folder.
    if (fs.lstatSync(place, { throwIfNoEntry: false }) || !isInside(clone, realPath(place))) continue;
    fs.mkdirSync(dirname(place), { recursive: true });
    copy(path);
  }
}
