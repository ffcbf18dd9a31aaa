import { isInsideAny } from "../common/paths.ts";
import type { Places } from "./context.ts";
import { isInsideAnyCase, isInsideEntry, matchesName, normalizedNames } from "./path-matching.ts";

/** File-name globs, in any folder and any letter case. */
export const SENSITIVE_NAMES: readonly string[] = [
  ...[".env", ".env.*", "*.env", ".dev.vars"],
  ...["*.pem", "*.key", "*.crt", "*.cer", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx"],
  ...["id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*"],
  ...[".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".htpasswd", ".vault-token"],
  ...["kubeconfig", "*.kubeconfig"],
];

/** Names that match `SENSITIVE_NAMES` but are meant to be shared: templates, public keys and CA bundles. */
export const SENSITIVE_NAME_EXCEPTIONS: readonly string[] = [
  ...["*.example", "*.sample", "*.template", "*.dist", "example.env", "sample.env", ".env.d.ts"],
  ...["*.pub", "cacert.pem", "ca-bundle.crt", "ca-certificates.crt"],
];

/** Folders that are sensitive with all that they hold, wherever they lie. */
export const SENSITIVE_FOLDER_NAMES: readonly string[] = [".ssh", ".aws", ".kube", ".gnupg"];

/** Files and folders, relative to the home folder. */
export const SENSITIVE_HOME_PATHS: readonly string[] = [
  ...SENSITIVE_FOLDER_NAMES,
  ...[".netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token", ".password-store"],
  ...[".azure", ".config/gcloud", ".config/gh", ".config/git/credentials", ".docker/config.json"],
  ...[
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".terraform.d/credentials.tfrc.json",
  ],
  ...[".claude/.credentials.json", ".codex/auth.json", ".cache/huggingface/token"],
  ...[".bash_history", ".zsh_history", ".local/share/keyrings", "Library/Keychains"],
  ...["GitHub CLI", "gcloud", "Microsoft/Windows/PowerShell/PSReadLine"].map(
    (path) => `AppData/Roaming/${path}`,
  ),
  // A named config in the editor's settings may hold its key.
  ...[
    ".config/Code",
    "Library/Application Support/Code",
    "AppData/Roaming/Code",
    ".local/share/code-server",
  ].map((folder) => `${folder}/User/settings.json`),
  ".vscode-server/data/Machine/settings.json",
];

/** Also relative to home and sensitive, but a dependency install needs them to find its registry. */
export const REGISTRY_SETTINGS: readonly string[] = [".npmrc", ".yarnrc.yml", ".m2/settings.xml"];

/** Judges `path` as given: resolve its links first. */
export function isSensitive(
  path: string,
  places: Pick<Places, "home" | "privateFolders" | "readableFolders" | "credentialStores">,
): boolean {
  const names = normalizedNames(path);
  return (
    isSensitiveName(names.at(-1) ?? "") ||
    names.some((name) => SENSITIVE_FOLDER_NAMES.includes(name)) ||
    isInsideEntry(places.home, SENSITIVE_HOME_PATHS, path) ||
    isInsideEntry(places.home, REGISTRY_SETTINGS, path) ||
    (places.credentialStores?.() ?? []).some((store) => isInsideAnyCase(store, path)) ||
    // Another process's environment holds the keys that this one's was scrubbed of.
    (names[1] === "proc" && names.at(-1) === "environ") ||
    (places.privateFolders.some((folder) => isInsideAnyCase(folder, path)) &&
      !isInsideAny(places.readableFolders, path))
  );
}

function isSensitiveName(name: string): boolean {
  const matches = (glob: string): boolean => matchesName(glob, name);
  return SENSITIVE_NAMES.some(matches) && !SENSITIVE_NAME_EXCEPTIONS.some(matches);
}
