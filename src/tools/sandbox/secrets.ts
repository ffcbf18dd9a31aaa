import { dirname, join } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { isSensitive, SENSITIVE_HOME_PATHS } from "../../policy/sensitive.ts";
import { statsAt } from "../../storage/stats.ts";
import { realStores } from "../secret-places.ts";
import { smallFile } from "./files.ts";
import { type Listing, survey } from "./survey.ts";

interface Secrets {
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** The credential stores among them. */
  readonly stores: readonly string[];
}

/** Outside the workspace, no walk could be both complete and quick. These are numbers of folders. */
const BUDGET = { home: 600, besideRoot: 200, linked: 1000, skills: 5000 };
/** Nothing to walk or hide: a link such as `.env` to `/dev/null` must not take the device away. */
const KERNEL_PATH = /^\/(proc|sys|dev(?!\/shm))(\/|$)/;
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
const UNPACK_MS = 2000;

/** What must be hidden, by real paths: in the roots, where their links lead, beside them, under home, in `opened` and in `skills`. */
export async function findSecrets(
  roots: readonly string[],
  inRoots: readonly Listing[],
  home: string,
  opened: readonly string[],
  skills: readonly string[] = [],
): Promise<Secrets> {
  const listings = [...inRoots, ...(await surveyOutside(roots, inRoots, home, opened, skills))];
  const stores = realStores(SENSITIVE_HOME_PATHS, home, roots);
  const paths = [...listings.flatMap((listing) => findingsIn(listing, roots, home).sensitive), ...stores];
  const unique = [...new Set(paths)].filter((path) => !KERNEL_PATH.test(path));
  const files = unique.filter((path) => statsAt(path)?.isDirectory() === false);
  const folders = unique.filter((path) => statsAt(path)?.isDirectory());
  return { files: files.filter((file) => !isPublic(file, roots)), folders, stores };
}

async function surveyOutside(
  roots: readonly string[],
  inRoots: readonly Listing[],
  home: string,
  opened: readonly string[],
  skills: readonly string[],
): Promise<Listing[]> {
  const listings: Listing[] = [];
  const walk = async (top: string, budget: number): Promise<void> => {
    if (top === "/" || top === "/tmp" || KERNEL_PATH.test(top) || isInsideAny(roots, top)) return;
    const enters = (path: string): boolean => !roots.includes(path) && !path.endsWith("/node_modules");
    listings.push(...(await survey(top, { budget, enters })));
  };
  const outsideTargets = new Set([
    ...opened,
    ...inRoots.flatMap((listing) => findingsIn(listing, roots, home).outsideTargets),
  ]);
  for (const target of outsideTargets) await walk(target, Math.ceil(BUDGET.linked / outsideTargets.size));
  for (const folder of skills) await walk(folder, BUDGET.skills);
  // Under home, Seatbelt matches names by itself, and listing Documents or Desktop would raise a privacy prompt.
  const seatbeltCovers = (folder: string): boolean =>
    process.platform === "darwin" && (isInside(home, folder) || isInside(folder, home));
  if (!seatbeltCovers(home)) await walk(home, BUDGET.home);
  for (const parent of new Set(roots.map((root) => dirname(root))))
    if (parent !== home && !seatbeltCovers(parent)) await walk(parent, BUDGET.besideRoot);
  return listings;
}

interface Findings {
  /** The home and roots that they were found for. */
  readonly key: string;
  readonly sensitive: readonly string[];
  /** Where links lead out of the workspace. */
  readonly outsideTargets: readonly string[];
}

const NOTHING: Findings = { key: "", sensitive: [], outsideTargets: [] };
const findingsCache = new WeakMap<Listing, Findings>();

function findingsIn(listing: Listing, roots: readonly string[], home: string): Findings {
  const { maybeSensitive, links, locked } = listing;
  if (maybeSensitive.length + links.length === 0 && !locked) return NOTHING;
  const key = [home, ...roots].join("\0");
  const known = findingsCache.get(listing);
  if (known?.key === key) return known;
  const sensitive = (path: string): boolean =>
    isSensitive(path, { home, privateFolders: [], readableFolders: [] });
  const linked = links.filter(
    ({ path, target }) => (sensitive(path) || sensitive(target)) && !statsAt(target)?.isDirectory(),
  );
  const findings = {
    key,
    sensitive: [
      ...maybeSensitive.filter(sensitive),
      ...linked.map(({ target }) => target),
      ...(locked ? [listing.path] : []),
    ],
    outsideTargets: links.map(({ target }) => target).filter((target) => !isInsideAny(roots, target)),
  };
  findingsCache.set(listing, findings);
  return findings;
}

/** Sensitive by name only, and hiding it would break TLS or `npm ci`. */
function isPublic(file: string, roots: readonly string[]): boolean {
  if (cameWithPackage(file)) return true;
  if (!/\.(pem|crt|cer)$/i.test(file) || (isInsideAny(roots, file) && !file.includes("/site-packages/")))
    return false;
  const text = smallFile(file)?.toString() ?? "";
  return text.includes("BEGIN CERTIFICATE") && !text.includes("PRIVATE KEY");
}

/** A package's test keys are made with their folder, before the installer writes its record. */
function cameWithPackage(file: string): boolean {
  const modules = /^.*?\/node_modules(?=\/.+\/)/.exec(file)?.[0];
  if (modules === undefined) return false;
  const born = statsAt(file)?.birthtimeMs;
  if (!born || born > (statsAt(dirname(file))?.birthtimeMs ?? 0) + UNPACK_MS) return false;
  return INSTALL_RECORDS.some((name) => born <= (statsAt(join(modules, name))?.mtimeMs ?? 0));
}
