import fs from "node:fs";
import path from "node:path";
import { BUILT_IN_HOSTS, findConfig } from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, error, hasErrors } from "@hostpack/core";
import { readJson } from "@hostpack/text";
import { listed } from "../diff/change";
import { toDiagnostics } from "../failure";
import { Repository } from "../git/repository";
import { boxFolder, pluginOfRecord, RECORDS, recordPath } from "../layout";
import { parseRecord, type ReleaseRecord } from "../record/record";
import { verifyBranches } from "./branches";
import { type Difference, findDifferences } from "./files";

export interface VerifyOptions {
  /** A marketplace, or one box: published, installed or unzipped. Default: the current folder. */
  dir?: string;
  /** The marketplace that holds a box's record. Default: the one around the box, or else around the current folder. */
  from?: string;
}

export interface VerifiedBox {
  plugin: string;
  version: string;
  box: string;
  dir: string;
  /** Set when this is about the box's own branch in the checkout at `dir`, and not about a folder. */
  branch?: string;
  /** As recorded. */
  hash: string;
  /** Empty when the box matches. */
  differences: Difference[];
}

export interface VerifyResult {
  ok: boolean;
  boxes: VerifiedBox[];
  diagnostics: Diagnostic[];
}

const missing = (message: string, fix: string): DiagnosticError =>
  new DiagnosticError(error("record-missing", message, fix));

function marketplaceAround(dir: string): string | undefined {
  if (fs.existsSync(path.join(dir, RECORDS))) return dir;
  return dir === path.dirname(dir) ? undefined : marketplaceAround(path.dirname(dir));
}

function marketplaceFor(box: string, from: string | undefined): string | undefined {
  return from ? marketplaceAround(path.resolve(from)) : (marketplaceAround(box) ?? marketplaceAround(process.cwd()));
}

function readRecord(root: string, plugin: string): ReleaseRecord {
  return parseRecord(fs.readFileSync(path.join(root, recordPath(plugin))), recordPath(plugin));
}

function recordedPlugins(root: string): string[] {
  return fs
    .readdirSync(path.join(root, RECORDS))
    .flatMap((file) => pluginOfRecord(`${RECORDS}/${file}`) ?? [])
    .sort();
}

/** The folder's manifest: a built-in host's, or one that the records name for another host. */
function findManifest(dir: string, from: string | undefined): string | undefined {
  const isThere = (file: string): boolean => fs.existsSync(path.join(dir, file));
  const builtIn = BUILT_IN_HOSTS.boxes.map(({ manifestPath }) => manifestPath).find(isThere);
  const root = marketplaceFor(path.dirname(dir), from);
  if (builtIn || !root || root === dir || findConfig(dir)) return builtIn;
  return recordedPlugins(root)
    .flatMap((plugin) => Object.values(readRecord(root, plugin).boxes))
    .flatMap(({ manifest }) => manifest ?? [])
    .find(isThere);
}

function verifyBoxes({ plugin, version, boxes }: ReleaseRecord, dirOf: (box: string) => string): VerifiedBox[] {
  return Object.entries(boxes).map(([box, recorded]) => {
    const dir = dirOf(box);
    return { plugin, version, box, dir, hash: recorded.hash, differences: findDifferences(dir, box, recorded) };
  });
}

/** A user may have any version, and the records of earlier ones are in the history. */
async function findRecord(root: string, plugin: string, version: string): Promise<ReleaseRecord> {
  if (!recordedPlugins(root).includes(plugin))
    throw missing(`${root} has no release of ${plugin}.`, "Give a checkout of the plugin's marketplace with --from.");
  const current = readRecord(root, plugin);
  if (current.version === version) return current;
  const repository = await Repository.find(root);
  const commits = await repository?.ask(["rev-list", "--all", "--", recordPath(plugin)]);
  for (const commit of commits ? commits.split("\n") : []) {
    const data = await repository?.fileAt(commit, recordPath(plugin));
    if (data?.includes(`"version": ${JSON.stringify(version)}`)) {
      const record = parseRecord(data, `${commit}:${recordPath(plugin)}`);
      if (record.version === version) return record;
    }
  }
  const message = `${root} has no record of ${plugin} ${version}; its release is ${current.version}.`;
  throw missing(message, "Fetch the marketplace's whole history. If it has none either, this box was never released.");
}

async function verifyOne(dir: string, manifest: string, from: string | undefined): Promise<VerifiedBox[]> {
  const { name, version } = Object(readJson(fs.readFileSync(path.join(dir, manifest)), manifest));
  const root = marketplaceFor(dir, from);
  if (!root) {
    const message = from ? `${from} has no ${RECORDS}/.` : `There is no release record near ${dir}.`;
    throw missing(message, "Give a checkout of the plugin's marketplace with --from.");
  }
  // The folder is whichever of the release's boxes it is most like.
  const boxes = verifyBoxes(await findRecord(root, String(name), String(version)), () => dir);
  return boxes.sort((a, b) => a.differences.length - b.differences.length).slice(0, 1);
}

/** Compares boxes with their release records. It runs none of their code. */
export async function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  const dir = path.resolve(options.dir ?? ".");
  const [boxes, diagnostics]: [VerifiedBox[], Diagnostic[]] = [[], []];
  const collect = async (work: () => VerifiedBox[] | Promise<VerifiedBox[]>): Promise<void> => {
    try {
      boxes.push(...(await work()));
    } catch (thrown) {
      diagnostics.push(...toDiagnostics(thrown));
    }
  };
  let manifest: string | undefined;
  try {
    manifest = findManifest(dir, options.from);
  } catch (thrown) {
    return { ok: false, boxes, diagnostics: toDiagnostics(thrown) };
  }
  // Records inside the box itself are not trusted: a tampered box could bring ones that match.
  const isBox = manifest && (options.from !== undefined || !fs.existsSync(path.join(dir, ".git")));
  const root = fs.existsSync(path.join(dir, RECORDS)) ? dir : findConfig(dir) && marketplaceAround(dir);
  if (manifest && (isBox || !root)) await collect(() => verifyOne(dir, manifest, options.from));
  else if (root && options.from === undefined) {
    for (const plugin of recordedPlugins(root))
      await collect(async () => {
        const record = readRecord(root, plugin);
        const folders = verifyBoxes(record, (box) => path.join(root, boxFolder(box, plugin)));
        return [...folders, ...(await verifyBranches(root, record, diagnostics))];
      });
  }
  if (!boxes.length && !diagnostics.length) {
    const lacks = options.from ? "has no plugin manifest" : `has neither ${RECORDS}/ nor a plugin manifest`;
    const why = !fs.existsSync(dir)
      ? "does not exist"
      : findConfig(dir) && !options.from
        ? "has no release yet"
        : lacks;
    const fix = "Give the root of a released marketplace, or the folder of one box with its marketplace as --from.";
    diagnostics.push(...missing(`${dir} ${why}.`, fix).diagnostics);
  }
  for (const { plugin, version, box, branch, differences } of boxes.filter((each) => each.differences.length)) {
    const message = `The ${branch ? `branch ${branch}` : `${box} box`} of ${plugin} ${version} differs from its record: ${listed(differences.map((each) => each.path))}.`;
    const fix = branch
      ? "Run git fetch and git pull. If it still differs, hostpack release --push puts the released box back."
      : "Install it again. In a marketplace, restore the files from the release's tag or release a new version.";
    diagnostics.push(error("release-altered", message, fix));
  }
  return { ok: !hasErrors(diagnostics), boxes, diagnostics };
}
