import { type DiffResult, diff } from "@hostpack/release";
import packageJson from "../../../package.json" with { type: "json" };
import { localPath, printProblems } from "../build-report";
import type { Run } from "../command";
import { printable, printJson, styled } from "../output";
import { changeLines } from "../release-report";

function pluginLines(plugin: DiffResult["plugins"][number], wantsChangeset: boolean): string[] {
  const { name, version, released, bump, next, versionFits, onlyHostpack, changeset } = plugin;
  const title = styled("bold", name);
  if (!released)
    return [`${title} has not been released. ${version} will be its first version.`, ...changeLines(plugin)];
  if (bump === "none") {
    const but = version === released ? "" : `, apart from its version, now ${version}`;
    return [`${title} is unchanged since ${released}${but}.`];
  }
  const advice = changeset
    ? `Wrote ${printable(localPath(changeset))}. Apply it with: changeset version`
    : wantsChangeset
      ? "A changeset already describes these changes. Apply it with: changeset version"
      : "Write its changeset with: hostpack diff --changeset";
  return [
    `${title} since ${released}:`,
    ...changeLines(plugin),
    ...(onlyHostpack ? ["Your source has not changed: the only change comes from a newer hostpack."] : []),
    `The smallest bump that fits is ${styled("bold", bump)}, to ${next}.`,
    versionFits ? `package.json has ${version}, which is enough.` : advice,
  ];
}

export const run: Run = async ({ positionals: [dir], flag, value, values }) => {
  const changeset = flag("changeset");
  const result = await diff({ dir, plugin: values("plugin"), to: value("to"), changeset }, packageJson.version);
  if (flag("json")) printJson(result);
  else {
    printProblems(result.diagnostics);
    if (result.plugins.length)
      console.log(result.plugins.map((each) => pluginLines(each, changeset).join("\n")).join("\n\n"));
  }
  return result.ok ? 0 : 1;
};
