import fs from "node:fs";
import path from "node:path";
import { importPlugins } from "@hostpack/compiler/import";
import type { BoxFile } from "@hostpack/core";
import { writeJson } from "@hostpack/text";
import { writeProjectShell } from "../../scaffold/project-files";
import type { Run } from "../command";
import { knownHosts } from "../host-flag";
import { printImportReport } from "../import-report";
import { printJson } from "../output";

/** TypeScript among a skill's side files is there for the model to read, and was not written for this project's types. */
function excludeSideFiles(dir: string, files: readonly BoxFile[]): void {
  const skills = files.flatMap(
    (file) => /^(?:plugins\/[^/]+\/)?skills\/[^/]+(?=\/.*\.[cm]?tsx?$)/.exec(file.path) ?? [],
  );
  for (const skill of new Set(skills)) {
    const file = path.join(dir, skill, "../../tsconfig.json");
    const config = JSON.parse(fs.readFileSync(file, "utf8"));
    fs.writeFileSync(file, writeJson({ ...config, exclude: [...config.exclude, `skills/${path.basename(skill)}`] }));
  }
}

export const run: Run = async ({ positionals: [from = "", to = ""], flag, values }) => {
  let packageManager = "npm";
  const result = await importPlugins({
    from,
    to,
    hosts: knownHosts(values("host")),
    async addShell({ files, ...project }) {
      // Most existing plugins draw a warning or two, which must not fail the new project's first CI run.
      ({ packageManager } = await writeProjectShell({ ...project, scripts: { check: "hostpack check" } }));
      excludeSideFiles(project.dir, files);
    },
  });
  if (flag("json")) printJson(result);
  else printImportReport(result, packageManager);
  return result.ok ? 0 : 1;
};
