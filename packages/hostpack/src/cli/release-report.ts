import path from "node:path";
import { titleOf } from "@hostpack/compiler";
import type { Change, PluginDiff, ReleasedPlugin, ReleaseResult } from "@hostpack/release";
import { localPath, printProblems } from "./build-report";
import { counted, printable, shellQuoted, styled } from "./output";

export function changeLines({ changes, context, released }: PluginDiff): string[] {
  const line = ({ bump, text }: Change): string => `  ${released ? `${styled("dim", bump)}  ` : ""}${printable(text)}`;
  const trust = changes.filter((each) => each.trust);
  const figures = context
    .filter(({ before, after }) => before !== after)
    .map(({ host, before, after }) => {
      const title = printable(titleOf(host)).padEnd(12);
      return `  ${title} ${released ? `${before} -> ${after} (${after > before ? "+" : ""}${after - before})` : after}`;
    });
  return [
    ...changes.filter((each) => !each.trust).map(line),
    ...(trust.length ? [styled("yellow", "Code that runs, and what it may see or do:"), ...trust.map(line)] : []),
    ...(figures.length && changes.length ? ["Text added to every request, in characters:", ...figures] : []),
  ];
}

function commandLines(plugins: readonly ReleasedPlugin[], kind: "install" | "update"): string[] {
  const titled = plugins
    .flatMap(({ hosts }) => hosts)
    .flatMap(({ host, laterMajors = [], ...steps }) => [
      { ...steps, title: titleOf(host) },
      ...laterMajors.map((later) => ({ ...later, title: `${titleOf(host)} ${later.major}` })),
    ]);
  return [...new Set(titled.map(({ title }) => title))].flatMap((title) => {
    const texts = titled
      .filter((each) => each.title === title)
      .flatMap((each) => [
        ...each[kind].map((words) => words.map(shellQuoted).join(" ")),
        ...(each.byHand && kind === "install" ? [each.byHand] : []),
      ]);
    const lines = new Set(texts.map((text) => `  ${printable(text)}`));
    return lines.size ? [`${kind === "install" ? "Install" : "Update"} in ${title}:`, ...lines] : [];
  });
}

function pluginLines(plugin: ReleasedPlugin, { dryRun, unpushed }: ReleaseResult): string[] {
  const { name, version, tag, changed, boxes, assets, diff } = plugin;
  if (!changed)
    return [`${name} ${version} is unchanged${unpushed.includes(tag) ? ", and its release is not pushed yet" : ""}.`];
  const width = Math.max(...boxes.map((box) => box.path.length));
  const changes = diff.changes.length ? changeLines(diff) : ["  Only the version and the changelog are new."];
  return [
    `${styled("green", dryRun ? "Would release" : "Released")} ${name} ${version}, tagged ${tag}`,
    ...boxes.map(({ path: folder, hash }) => `  ${folder.padEnd(width)}  ${styled("dim", hash.slice(0, 19))}`),
    `  Zips and checksums: ${printable(localPath(path.dirname(assets[0] ?? "")))}`,
    ...(diff.released ? [`Since ${diff.released}:`, ...changes] : []),
    "",
  ];
}

export function printReleaseReport(result: ReleaseResult, wantsPush: boolean): void {
  const { ok, dryRun, marketplace, plugins, files, branches, commit, pushed, unpushed, diagnostics } = result;
  printProblems(diagnostics);
  if (!ok || !marketplace) {
    console.error(
      commit
        ? `The release is commit ${commit.slice(0, 7)}, and is not finished: run this again.`
        : "Nothing was released.",
    );
    return;
  }
  const changed = plugins.filter((each) => each.changed);
  const [branch, remote] = [marketplace.branch, marketplace.remote].map((name) => printable(name ?? ""));
  const lines = plugins.flatMap((each) => pluginLines(each, result));
  const what = `${counted(files.written.length + files.removed.length, "file")} to ${branch} in ${printable(marketplace.dir)}`;
  if (changed.length) lines.push(dryRun ? `Would commit ${what}.` : `Committed ${what} as ${commit?.slice(0, 7)}.`);
  else if (!pushed && !unpushed.length && !branches.length) lines.push("Nothing to publish.");
  if (branches.length)
    lines.push(`${dryRun ? "Would move" : "Moved"} ${printable(branches.join(", "))} to the release.`);
  if (pushed) lines.push(`Pushed ${printable([branch, ...branches].join(", "))} and the release tags to ${remote}.`);
  else if (dryRun)
    lines.push(
      `${wantsPush && unpushed.length ? `Would push to ${remote}. ` : ""}This was a dry run: nothing has changed.`,
    );
  else if (unpushed.length || branches.length) {
    const first = marketplace.remote ? "" : "give that repository a remote and ";
    lines.push(`Nothing has left this machine. To publish it, ${first}run the same command with --push.`);
  }
  const announced = changed.length || !pushed ? changed : plugins;
  const updated = changed.filter(({ diff }) => diff.released);
  for (const block of [commandLines(announced, "install"), commandLines(updated, "update")])
    if (block.length) lines.push("", ...block);
  console.log(lines.join("\n"));
}
