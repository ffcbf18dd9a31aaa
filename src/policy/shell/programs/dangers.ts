import { looseMatcher } from "../../command-pattern.ts";
import type { Why } from "../../finding.ts";

/** Each line is matched as a deny rule is. */
const DANGERS = {
  privilege: [
    "sudo|sudoedit|su|doas|pkexec|run0|runas|gsudo|runuser|chroot|nsenter|setcap|visudo",
    "chmod -R 777",
    "chmod *+s",
  ],
  deletion: [
    "rm -r|-R|--recursive",
    "shred|srm|rimraf|dropdb",
    "rsync --delete*|--del|--remove-source-files",
    "git clean|filter-branch|filter-repo|prune",
    "git reset --hard",
    "git checkout|switch -f|--force|--discard-changes",
    "git rm -rf",
    "git branch -D|-df",
    "git stash drop|clear",
    "git reflog expire|delete",
    "git update-ref -d",
    "git gc --prune",
    "git worktree remove -f|--force",
    "docker|podman system|volume|image|container prune",
    "docker|podman volume rm",
    "docker|podman compose down -v|--volumes",
    "docker-compose down -v|--volumes",
  ],
  disk: [
    "dd|mkfs*|mke2fs|mkswap|newfs*|fdisk|sfdisk|gdisk|parted|wipefs|blkdiscard|diskutil|diskpart|mount|umount",
  ],
  publishing: [
    "git push|send-pack|send-email",
    "git subtree|lfs push",
    "npm|pnpm|yarn|bun publish|unpublish|deprecate",
    "yarn npm publish",
    "cargo publish|yank",
    "poetry|uv|flit|hatch|pdm|deno|jsr|vsce|ovsx|lerna|changeset publish",
    "twine upload",
    "gem|nuget|docker|podman|helm push",
    "docker|podman image|compose push",
    "docker --push",
    "dotnet nuget push",
    "mvn|mvnw deploy",
    "gradle|gradlew publish",
    "semantic-release|gh-pages",
    "gh pr|issue|release|repo|gist create|delete|merge|close|edit|comment|upload|review",
    "gh api -X|--method|-f|-F|--field|--raw-field|--input",
    "kubectl apply|create|delete|replace|patch|drain|scale",
    "helm install|upgrade|uninstall|rollback",
    "terraform|tofu|pulumi|cdk apply|up|deploy|destroy",
    "vercel|netlify|firebase|wrangler|fly|flyctl|serverless deploy",
    "vercel --prod",
    "aws s3 rm|rb|cp|mv|sync",
  ],
  remote: ["ssh|scp|sftp|ftp|aria2c", "rsync *:*", "rsync * *:*"],
  system: [
    "shutdown|reboot|halt|poweroff|crontab|launchctl|iptables|nft|passwd|useradd|userdel|usermod",
    "systemctl start|stop|restart|enable|disable|mask|reboot|poweroff",
  ],
} as const satisfies Partial<Record<Why, readonly string[]>>;

const TESTS = Object.entries(DANGERS).map(([why, lines]) => ({
  why: why as Why,
  covers: looseMatcher(lines),
}));

export function dangerOf(words: readonly string[]): Why | undefined {
  return TESTS.find(({ covers }) => covers(words))?.why;
}
