import { type Diagnostic, error, warning } from "@hostpack/core";
import { defaultBranch, newestOf, readBranches, seesAllBranches } from "../git/branches";
import { readCheckout } from "../git/checkout";
import { Repository } from "../git/repository";
import { boxBranch } from "../layout";
import type { ReleaseRecord } from "../record/record";
import { findDifferencesInCommit } from "./files";
import type { VerifiedBox } from "./verify";

/** Compares each box's own branch with the record, at the newest commits that the checkout has of it. */
export async function verifyBranches(
  dir: string,
  { plugin, version, boxes }: ReleaseRecord,
  diagnostics: Diagnostic[],
): Promise<VerifiedBox[]> {
  const wanted = Object.entries(boxes).filter(([, { ownBranch }]) => ownBranch);
  if (!wanted.length) return [];
  const skip = (box: string, why: string, fix: string): void => {
    diagnostics.push(warning("branch-missing", `The branch ${boxBranch(box, plugin)} was not verified: ${why}.`, fix));
  };
  const repository = await Repository.find(dir);
  if (repository?.relative(dir) !== "") {
    for (const [box] of wanted) skip(box, `${dir} is not the root of a git checkout`, "Verify a clone.");
    return [];
  }
  const { config, remote, branch: current } = await readCheckout(repository);
  const usual = await defaultBranch(repository, remote);
  if (usual && usual !== current) {
    for (const [box] of wanted) skip(box, `it follows ${usual}, which is not checked out`, `Verify ${usual} too.`);
    return [];
  }

  const places = [{ prefix: "", branches: await readBranches(repository) }];
  if (remote) places.push({ prefix: `${remote.name}/`, branches: await readBranches(repository, remote) });
  const verified: VerifiedBox[] = [];
  for (const [box, recorded] of wanted) {
    const name = boxBranch(box, plugin);
    const tips = places.map(({ branches }) => branches.get(name));
    for (const commit of await newestOf(repository, tips)) {
      const branch = `${places[tips.indexOf(commit)]?.prefix}${name}`;
      const differences = await findDifferencesInCommit(repository, commit, recorded);
      verified.push({ plugin, version, box, dir, branch, hash: recorded.hash, differences });
    }
    if (tips.some(Boolean)) continue;
    if (seesAllBranches(repository, config, remote)) {
      const message = `The branch ${name}, from which users install the ${box} box, is missing.`;
      diagnostics.push(
        error("branch-missing", message, "Run git fetch. If it is gone, hostpack release --push makes it."),
      );
    } else skip(box, "this clone has not fetched it", "Verify a full clone.");
  }
  return verified;
}
