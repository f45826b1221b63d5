import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Origin } from "@hostpack/core";
import { type BoxFile, type Diagnostic, type DiagnosticCode, hasErrors, partsOf } from "@hostpack/core";
import { decodeText } from "@hostpack/text";
import { findConfig } from "../load/load-workspace";
import type { Readers } from "../open/readers";
import type { PlannedBox } from "../plan/plan-box";
import type { BuildPlan, PlannedPlugin } from "../plan/plan-build";
import { withProgress } from "../progress";
import { readRootPapers } from "./directory";
import { isIgnored, unknownCodes } from "./options";
import type { Subject } from "./subject";
import { within } from "./subject";

/** After a failed build, whatever is absent from a box may be absent for that reason. */
const ABSENCES: readonly DiagnosticCode[] = ["script-missing", "tool-missing", "part-missing", "link-broken"];
/** Only for skills that the author wants the model to pick, whatever a box has made of the other parts. */
const FOR_SKILLS: readonly DiagnosticCode[] = ["description-lacks-trigger", "skill-name-vague"];

/** Fixes for findings in generated files. The author changes the config, so the usual advice would be wrong. */
const SOURCE_FIXES: Partial<Record<DiagnosticCode, { file?: string; fix: string }>> = {
  "manifest-incomplete": { file: "package.json", fix: "Add it to package.json." },
  "license-missing": { file: "package.json", fix: 'Add a LICENSE file, or "license" to package.json.' },
  "icon-missing": { fix: "Set `icon` to a square PNG or JPEG, 512 to 2,048 pixels wide and under 2 MB." },
  "privacy-url-missing": { fix: "Set `privacyPolicyUrl` in the config's `claude` block." },
  "hosted-stdio-skipped": { fix: "For the tools to work there, deploy the server and set `server.url`." },
};

/** The boxes that a build would write, with findings pointed at the files that they come from. */
export function subjectsOfPlan(plan: BuildPlan, readers: Readers, diagnostics: Diagnostic[]): Subject[] {
  const { ignore = [], budget } = plan.check;
  const subjects: Subject[] = [];
  diagnostics.push(...plan.diagnostics);
  if (plan.isMarketplace) diagnostics.push(...unknownCodes(ignore, findConfig(plan.dir)));
  for (const planned of withProgress("Checking plugins", plan.plugins)) {
    const { plugin, folder, boxes } = planned;
    const place = within(folder || ".");
    const ignored = [...ignore, ...(plugin.check.ignore ?? [])];
    diagnostics.push(...unknownCodes(plugin.check.ignore ?? [], plugin.configFile).map(place));
    for (const box of boxes) {
      const files = { name: plugin.name, files: box.files };
      const relocate = (found: Diagnostic, origin?: Origin): Diagnostic | undefined => {
        const moved = toSource(found, origin, box, join(plan.dir, folder));
        return isIgnored(found, ignored) || isNeedless(moved, planned, box, plan) ? undefined : place(moved);
      };
      const inherited = folder ? () => readRootPapers(plan.dir) : undefined;
      subjects.push({
        files,
        built: plugin,
        readings: readers.readLayouts(files, [box.name]),
        budget: plugin.check.budget ?? budget,
        inherited,
        relocate,
      });
    }
  }
  return subjects;
}

function isNeedless(
  { code, file = "" }: Diagnostic,
  { plugin, folder }: PlannedPlugin,
  { judged }: PlannedBox,
  plan: BuildPlan,
): boolean {
  // The build has its own, fuller account of what each host supports, and of where a secret comes from.
  if (code === "part-unsupported" || code === "secret-shipped") return true;
  if (ABSENCES.includes(code) && hasErrors(plan.diagnostics.filter((said) => said.file?.startsWith(folder) ?? true)))
    return true;
  const unpicked = [
    ...plugin.agents,
    ...plugin.commands,
    ...plugin.skills.filter(({ invocation }) => invocation === "user"),
  ];
  if (FOR_SKILLS.includes(code) && unpicked.some((part) => part.file === file)) return true;
  const path = posix.join(folder, file);
  return (
    judged.some((each) => each.file === file && each.code === code) ||
    plan.diagnostics.some((said) => said.file === path && said.code === code)
  );
}

function toSource(
  found: Diagnostic,
  origin: Origin | undefined,
  { files, plugin }: PlannedBox,
  dir: string,
): Diagnostic {
  const { line, ...rest } = found;
  const shipped = files.find(({ path }) => path === found.file);
  const { file, fix = found.fix } = SOURCE_FIXES[found.code] ?? {};
  if (shipped?.source && !file) {
    const sourceLine = line === undefined ? undefined : findLine(shipped, line, join(dir, shipped.source));
    return { ...rest, fix, file: shipped.source, ...(sourceLine && { line: sourceLine }) };
  }
  // A finding about a folder is attributed to a file in that folder.
  const inFolder = files.find(({ path }) => path.startsWith(`${found.file}/`))?.source;
  const part = origin && partsOf(plugin).find(({ kind, name }) => kind === origin.kind && name === origin.name);
  return { ...rest, fix, file: file ?? inFolder ?? part?.file ?? plugin.configFile };
}

/** The line of the author's file that has the same text, or else the same key. */
function findLine({ data }: BoxFile, line: number, source: string): number | undefined {
  try {
    const original = readFileSync(source);
    if (original.equals(data)) return line;
    const wanted = lineOf(data, line);
    const key = /^[\w-]+:/.exec(wanted)?.[0];
    const lines = decodeText(original, source)
      .split("\n")
      .map((text) => text.trim());
    const index = lines.includes(wanted)
      ? lines.indexOf(wanted)
      : lines.findIndex((text) => key && text.startsWith(key));
    return index === -1 ? undefined : index + 1;
  } catch {
    return undefined;
  }
}

function lineOf(data: Uint8Array, line: number): string {
  return new TextDecoder().decode(data).split("\n")[line - 1]?.trim() ?? "";
}
