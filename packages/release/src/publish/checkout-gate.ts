import fs from "node:fs";
import path from "node:path";
import { findConfig } from "@hostpack/compiler";
import { type Diagnostic, error, warning } from "@hostpack/core";
import { listed } from "../diff/change";
import { defaultBranch } from "../git/branches";
import { hasLanded, indexLock, readJournal } from "../git/journal";
import type { Repository } from "../git/repository";
import { ASSETS, recordPath } from "../layout";
import { copiedFiles } from "../record/code";
import type { Site } from "./site";

const CHANGES_BYTES = /^\s*[^#\s].*\s[-!]?(text|crlf|eol|filter|ident|working-tree-encoding)\b/m;

async function uncommitted(repository: Repository, assets: string): Promise<Diagnostic[]> {
  const lines = await repository.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  // By now a real run has finished any interrupted release, but a dry run has left it as it is.
  const journal = readJournal(repository);
  const lagging = new Set(journal && (await hasLanded(repository, journal)) ? journal.landing?.paths : []);
  const files = lines
    .map((line) => line.slice(3))
    .filter((file) => !lagging.has(file) && !path.join(repository.root, file).startsWith(assets + path.sep));
  if (!files.length) return [];
  const message = `${repository.root} has uncommitted changes: ${listed(files)}.`;
  return [error("changes-uncommitted", message, "Commit them, stash them, or add them to .gitignore.")];
}

async function checkBranch({ target: { repository, branch, remote } }: Site): Promise<Diagnostic[]> {
  if (!branch || fs.existsSync(path.join(repository.gitDir, "MERGE_HEAD"))) {
    const message = `${repository.root} is ${branch ? "in the middle of a merge" : "not on a branch"}.`;
    return [error("repository-unfit", message, "Finish any merge or rebase, and switch to the default branch.")];
  }
  if (fs.existsSync(indexLock(repository)) && !readJournal(repository)) {
    const message = `Another git command is running in ${repository.root}.`;
    return [error("repository-unfit", message, `Let it end. If it has crashed, remove ${indexLock(repository)}.`)];
  }
  const usual = await defaultBranch(repository, remote);
  if (!usual || usual === branch) return [];
  const message = `This is the branch ${branch}, and hosts install from ${usual}.`;
  return [warning("branch-not-default", message, `Users get the release once it is merged into ${usual}.`)];
}

/** Finds shipped files whose bytes do not follow from the commit, here or in a user's clone. */
async function checkShippedFiles({ plan, source: { repository } }: Site): Promise<Diagnostic[]> {
  const rows = await repository.list(["ls-files", "-z", "--eol"]);
  const endings = new Map(rows.map((row) => [row.slice(row.indexOf("\t") + 1), row.slice(0, row.indexOf("\t"))]));
  const [converted, diagnostics]: [string[], Diagnostic[]] = [[], []];
  for (const planned of plan.plugins) {
    for (const [source, { data }] of copiedFiles(planned)) {
      const file = path.posix.join(planned.folder, source);
      const text = Buffer.from(data.buffer, data.byteOffset, data.length);
      if (path.posix.basename(source) === ".gitattributes" && CHANGES_BYTES.test(text.toString())) {
        const message =
          "This file would be released with the plugin, and would make git alter the plugin's files in users' clones.";
        diagnostics.push(
          error("line-endings-unstable", message, "Move its rules to the root's .gitattributes.", { file }),
        );
      }
      const absolute = path.join(plan.dir, file);
      if (!fs.existsSync(absolute)) continue;
      const ending = endings.get(repository.relative(absolute).normalize());
      if (/^i\/lf\s+w\/crlf(?!.*eol=crlf)/.test(ending ?? "") && text.includes("\r\n")) converted.push(file);
    }
  }
  if (converted.length) {
    const message = `These files have CRLF line ends here and LF in git, and would be released with CRLF: ${listed(converted)}.`;
    const fix = 'Commit a .gitattributes with "* text=auto eol=lf", delete these files, and run: git restore .';
    diagnostics.push(error("line-endings-unstable", message, fix));
  }
  return diagnostics;
}

/** A link, a file or a submodule where a folder must be would be replaced. */
export function checkRoom({ target: { published } }: Site, paths: Iterable<string>): Diagnostic[] {
  const blocked = new Set<string>();
  for (const file of paths) {
    const depth = file.startsWith("releases/") ? 3 : Number.POSITIVE_INFINITY;
    const steps = file.split("/").slice(0, -1).slice(0, depth);
    for (const [index] of steps.entries()) {
      const folder = steps.slice(0, index + 1).join("/");
      if (published.tree.has(folder)) blocked.add(folder);
    }
  }
  return [...blocked].map((file) =>
    error("repository-unfit", `${file} is a file, link or submodule, where a release needs a folder.`, "Move it.", {
      file,
    }),
  );
}

/** A first release names the marketplace for good, which one member of a workspace must not do. */
function checkRoot({ plan, source: { repository }, target, isOwn, marketplace }: Site): Diagnostic[] {
  if (!isOwn || target.catalogues.size) return [];
  const steps = repository.relative(plan.dir).split("/").filter(Boolean);
  const root = steps.map((_, depth) => path.join(repository.root, ...steps.slice(0, depth))).findLast(findConfig);
  if (!root) return [];
  const message = `${plan.dir} is part of ${root}, and a first release from here would name the whole repository's marketplace ${marketplace.name}.`;
  const flags = plan.plugins.map(({ plugin }) => `--plugin ${plugin.name}`).join(" ");
  return [error("repository-unfit", message, `In ${root}, run: hostpack release ${flags}`)];
}

export async function checkCheckouts(site: Site): Promise<Diagnostic[]> {
  const { plan, source, target } = site;
  const assets = path.join(fs.realpathSync.native(plan.dir), ASSETS);
  const repositories = new Set([source.repository, target.repository]);
  const found = await Promise.all([
    ...[...repositories].map((repository) => uncommitted(repository, assets)),
    checkBranch(site),
    checkShippedFiles(site),
    checkRoot(site),
  ]);
  const configs = plan.plugins.map(({ folder, plugin }) =>
    source.repository.relative(path.join(plan.dir, folder, plugin.configFile)),
  );
  const absent = configs.find((file) => !source.published.tree.has(file));
  if (absent && !found[0]?.length) {
    const message = `${absent} is not in the last commit of ${source.repository.root}.`;
    found.push([
      error("changes-uncommitted", message, "Commit the plugin's source, or give it a repository of its own."),
    ]);
  }
  return found.flat();
}

/** Plugins that this source tree once released here, and no longer has. */
export async function findOrphans(
  { plan, source, target, isOwn }: Site,
  known: readonly string[],
): Promise<Diagnostic[]> {
  const root = source.repository.relative(plan.dir);
  const diagnostics: Diagnostic[] = [];
  for (const name of isOwn ? target.published.plugins().filter((each) => !known.includes(each)) : []) {
    const from = (await target.published.record(name).catch(() => undefined))?.source;
    if (from?.repository !== "." || !`${from.folder}/`.startsWith(root && `${root}/`)) continue;
    const fix = `To withdraw it, remove its catalogue entries, releases/*/${name}/ and this record.`;
    const message = `${name} is no longer in the source, and is still published.`;
    diagnostics.push(warning("plugin-orphaned", message, fix, { file: recordPath(name) }));
  }
  return diagnostics;
}
