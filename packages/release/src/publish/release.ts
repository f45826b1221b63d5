import { type BuildPlan, planBuild, withProgress } from "@hostpack/compiler";
import { checkPlan } from "@hostpack/compiler/check";
import { type Diagnostic, DiagnosticError, error, hasErrors, mergeDiagnostics, note, warning } from "@hostpack/core";
import { toDiagnostics } from "../failure";
import { recover } from "../git/journal";
import { withLock } from "../git/lock";
import { Repository } from "../git/repository";
import { openCheckout } from "../marketplace";
import { selectPlugins } from "../select";
import { writeAssets } from "./assets";
import { planBranches } from "./box-branches";
import { checkCheckouts, checkRoom, findOrphans } from "./checkout-gate";
import { addMissingTags, checkOut, commitRelease } from "./commit";
import { planEdits } from "./edits";
import { type Candidate, checkCandidate, toCandidate } from "./plugin-gate";
import { checkPush, findUnpushed, push, readRemote } from "./push";
import { approvalWarnings, describePlugin, type ReleaseResult } from "./result";
import { readSite, type Site } from "./site";

/**
 * What `release` takes.
 * @example const options: ReleaseOptions = { dir: "my-plugin", to: "../team-plugins", push: true };
 */
export interface ReleaseOptions {
  /** The folder with `hostpack.config.ts`. Default: the current one. */
  dir?: string;
  /** Only these plugins of a marketplace. Default: all that have changed. */
  plugin?: string | readonly string[];
  /** A checkout of another marketplace. Default: the source's own repository. */
  to?: string;
  /** Check and plan, and change nothing. */
  dryRun?: boolean;
  /** Send the commit and its tags to the remote. */
  push?: boolean;
  /** Release even though the version moved less than the changes ask for. */
  allowSmallBump?: boolean;
}

async function openSource({ dir }: BuildPlan): Promise<Repository> {
  const repository = await Repository.find(dir);
  if (repository) return repository;
  const message = `${dir} is not in a git repository, and a release is made from a commit.`;
  throw new DiagnosticError(error("repository-unfit", message, "Run git init, and commit the source."));
}

/** The errors and warnings of `check`, with each secret as an error. */
async function checkForRelease(plan: BuildPlan): Promise<Diagnostic[]> {
  const secrets = plan.plugins.flatMap((planned) => planned.secrets);
  const others = (await checkPlan(plan)).diagnostics.filter(
    ({ severity, code, file }) =>
      severity !== "note" && !secrets.some((each) => each.code === code && each.file === file),
  );
  return [...secrets.map((each): Diagnostic => ({ ...each, severity: "error" })), ...others];
}

/** Everything that can refuse comes first, so a refusal changes nothing. */
async function publish(site: Site, options: ReleaseOptions, hostpack: string, result: ReleaseResult): Promise<void> {
  const { plan, target, marketplace } = site;
  const { diagnostics } = result;
  const { repository, branch, remote } = target;
  result.marketplace = { name: marketplace.name, dir: repository.root, branch, remote: remote?.name };
  diagnostics.push(...(await checkCheckouts(site)));
  // With errors the plan is incomplete, and a comparison with it would mislead.
  if (hasErrors(plan.diagnostics)) return;

  const candidates: Candidate[] = [];
  for (const planned of withProgress("Preparing releases", plan.plugins))
    candidates.push(await toCandidate(site, planned, hostpack));
  for (const each of candidates) diagnostics.push(...(await checkCandidate(site, each, !!options.allowSmallBump)));
  const names = candidates.map(({ record }) => record.plugin);
  if (![options.plugin ?? []].flat().length) diagnostics.push(...(await findOrphans(site, names)));
  if (site.isOwn && plan.isMarketplace && plan.marketplace.name !== marketplace.name) {
    const message = `The config says ${plan.marketplace.name}, but users installed from ${marketplace.name}, so that name stays.`;
    diagnostics.push(warning("marketplace-renamed", message, "Change it back, or rename the catalogues by hand."));
  }
  const fresh = candidates.filter(({ isNew }) => isNew);
  const edits = await planEdits(site, fresh, diagnostics);
  diagnostics.push(...checkRoom(site, edits.keys()));
  result.plugins = candidates.map((each) => describePlugin(site, each));
  if (hasErrors(diagnostics)) return;
  const remoteRefs = options.push ? await readRemote(site) : undefined;
  if (remoteRefs) diagnostics.push(...(await checkPush(site, candidates, remoteRefs)));
  if (hasErrors(diagnostics)) return;
  const moves = await planBranches(site, fresh, { refs: remoteRefs, dryRun: options.dryRun }, diagnostics);
  if (hasErrors(diagnostics)) return;

  for (const [file, data] of edits) result.files[data ? "written" : "removed"].push(file);
  diagnostics.push(...fresh.flatMap((each) => approvalWarnings(site, each)));
  result.unpushed = await findUnpushed(site, candidates, remoteRefs);
  result.branches = moves.map(({ name }) => name);
  if (options.dryRun) return;

  for (const each of withProgress("Writing archives", candidates)) writeAssets(plan.dir, each);
  const { landing, boxBranches } = await commitRelease(site, fresh, edits, moves);
  if (landing) {
    result.commit = landing.commit;
    await checkOut(repository, landing);
  }
  const late = (await addMissingTags(site, candidates)).filter((tag) => !fresh.some((each) => each.tag === tag));
  for (const tag of late)
    diagnostics.push(note("release-resumed", `The tag ${tag} was missing, and has been made.`, "Nothing more to do."));
  if (!remoteRefs) return;
  result.pushed = await push(site, candidates, remoteRefs, boxBranches);
  result.unpushed = [];
}

/** Builds, checks and publishes. `hostpack` is the running version. Refusals come back as diagnostics. */
export async function release(options: ReleaseOptions, hostpack: string): Promise<ReleaseResult> {
  const dryRun = !!options.dryRun;
  const files = { written: [], removed: [] };
  const result: ReleaseResult = {
    ok: false,
    dryRun,
    plugins: [],
    files,
    branches: [],
    pushed: false,
    unpushed: [],
    diagnostics: [],
  };
  try {
    const plan = selectPlugins(await planBuild({ dir: options.dir }), options.plugin);
    if (!plan.plugins.length) throw new DiagnosticError(...plan.diagnostics);
    result.diagnostics.push(...(await checkForRelease(plan)));
    const from = await openSource(plan);
    const to = options.to === undefined ? from : await openCheckout(options.to);
    const work = async (): Promise<void> => {
      if (!dryRun && (await recover(to))) {
        const message = "The last release was interrupted after its commit. The checkout has now caught up with it.";
        result.diagnostics.push(note("release-resumed", message, "Nothing more to do."));
      }
      await publish(await readSite(plan, from, to), options, hostpack, result);
    };
    await (dryRun ? work() : withLock(to.commonDir, work));
  } catch (thrown) {
    result.diagnostics.push(...toDiagnostics(thrown));
  }
  return { ...result, ok: !hasErrors(result.diagnostics), diagnostics: mergeDiagnostics(result.diagnostics) };
}
