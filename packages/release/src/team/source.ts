import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import type { Readers } from "@hostpack/compiler/open";
import { type Diagnostic, DiagnosticError, error, warning } from "@hostpack/core";
import { readCheckout } from "../git/checkout";
import { addressOf, installUrl, wholeUrl } from "../git/remote";
import { Repository, runGit, withoutCredentials } from "../git/repository";
import { Published } from "../marketplace";
import { type Catalogues, readCatalogues } from "../publish/catalogues";

/** The marketplace from which a team's hosts fetch. */
export interface TeamSource {
  /** Empty when there is none, which only a removal allows. */
  url: string;
  catalogues: Catalogues;
  /** The plugins that are released there. Absent when it could not be read. */
  released?: string[];
}

const CLONE_TIMEOUT = 30_000;

async function contentsOf(repository: Repository, readers: Readers): Promise<Omit<TeamSource, "url">> {
  const published = await Published.read(repository);
  return { catalogues: await readCatalogues(published, readers), released: published.plugins() };
}

function urlOf(from: string): string {
  if (/^\w[\w-]*\/[\w.-]+$/.test(from) && !fs.existsSync(from))
    return installUrl({ name: "", url: `github.com:${from}` });
  if (addressOf(from) && !/^-|\s/.test(from)) return wholeUrl(withoutCredentials(from));
  const message = `${withoutCredentials(from)} is not a git URL, so other people's hosts could not fetch from it.`;
  throw new DiagnosticError(error("source-unfit", message, "Give the marketplace's URL, or its owner/repo on GitHub."));
}

/** Another marketplace has a name of its own, which only its catalogues tell. */
async function readOther(url: string, readers: Readers): Promise<Omit<TeamSource, "url"> | string> {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-"));
  try {
    const args = ["clone", "--quiet", "--depth=1", "--no-checkout", "--", url, "."];
    const { ok, complaint } = await runGit(dir, args, { env: { GIT_TERMINAL_PROMPT: "0" }, timeout: CLONE_TIMEOUT });
    const clone = ok ? await Repository.find(dir) : undefined;
    return clone ? await contentsOf(clone, readers) : complaint || "It did not answer in time.";
  } finally {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function readSource(
  { dir }: BuildPlan,
  readers: Readers,
  { from, remove }: { from?: string; remove?: boolean },
  diagnostics: Diagnostic[],
): Promise<TeamSource> {
  const repository = await Repository.find(dir);
  const remote = repository && (await readCheckout(repository)).remote;
  const ownUrl = remote && addressOf(remote.url) ? installUrl(remote) : "";
  const url = from === undefined ? ownUrl : urlOf(from);
  if (!url && !remove) {
    const message = `${dir} has no remote on a git server, from which other people's hosts could fetch the plugin.`;
    throw new DiagnosticError(error("source-unfit", message, "Add one, or name the marketplace with --from URL."));
  }
  const own = repository ? await contentsOf(repository, readers) : { catalogues: new Map(), released: [] };
  if (addressOf(url) === addressOf(ownUrl)) return { url, ...own };
  const other = await readOther(url, readers);
  if (typeof other !== "string") return { url, ...other };
  const message = `${url} could not be read, so it is taken to be this plugin's own marketplace. ${other}`;
  const fix = "If that marketplace has another name, undo this with --remove, and run it again with access.";
  diagnostics.push(warning("source-unread", message, fix));
  return { url, catalogues: own.catalogues };
}
