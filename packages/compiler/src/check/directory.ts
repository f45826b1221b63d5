import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { HostView, Report } from "@hostpack/host-kit/read";
import { bodyLines } from "@hostpack/host-kit/read";

const FEWEST_README_WORDS = 40;
const README = /^readme(?:\.\w+)?$/i;
const LICENSE = /^(?:licen[cs]e|copying)(?:[.-][\w.-]+)?$/i;

/** The README and licence at a marketplace's root, which count for each of its plugins. */
export function readRootPapers(dir: string): BoxFile[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isFile() && (README.test(entry.name) || LICENSE.test(entry.name)))
    .map(({ name }) => ({ path: name, data: readFileSync(join(dir, name)), executable: false }));
}

/** What any public directory needs in order to list a plugin. */
export function checkListing({ manifest }: HostView, report: Report, inherited: readonly BoxFile[] = []): void {
  const { files, links = [] } = report.tree.source;
  const readme = report.tree.file("README.md") ?? [...files, ...inherited].find(({ path }) => README.test(path));
  const prose = bodyLines({ body: new TextDecoder().decode(readme?.data), bodyLine: 1 }).filter(
    ({ fence }) => fence === undefined,
  );
  // As `claude plugin validate` counts: whatever stands between blanks, a `#` or a `-` too.
  const words = prose.flatMap(({ text }) => text.match(/\S+/g) ?? []).length;
  if (words < FEWEST_README_WORDS) {
    const message = readme
      ? `The README has ${words} words outside code; a public plugin directory asks for 40.`
      : "The plugin has no README.";
    report.error("readme-missing", message, "Say in README.md what the plugin does and how to use it.", {
      file: readme && files.includes(readme) ? readme.path : undefined,
    });
  }
  if (!manifest?.value.license && ![...files, ...inherited].some(({ path }) => LICENSE.test(path))) {
    report.error("license-missing", "The plugin has no licence.", 'Add a LICENSE file, or a "license" field.');
  }
  for (const { path: file } of files.filter(({ path }) =>
    /(?:^|\/)(?:\.DS_Store|Thumbs\.db|desktop\.ini|__MACOSX\/.*)$/i.test(path),
  )) {
    report.warning(
      "system-file",
      "A public plugin directory refuses this macOS or Windows system file.",
      "Remove it, and add it to .gitignore.",
      { file },
    );
  }
  for (const { path: file } of links) {
    report.warning("symlink", "A public plugin directory does not follow symlinks.", "Put a copy in its place.", {
      file,
    });
  }
}
