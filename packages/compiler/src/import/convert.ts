import { type BoxFile, type BoxName, type Diagnostic, warning } from "@hostpack/core";
import { declaredParts, declaresParts } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import { CONFIG_FILE, Draft, type Original } from "./draft";
import { importHooks } from "./hooks";
import { markdownSpeaker } from "./host-words";
import { importerOf, LAYOUTS, manifestOf, ownerOf } from "./layouts";
import { importLooseFiles } from "./loose-files";
import { importManifests, packageFacts } from "./manifest";
import { importProse } from "./prose";
import { importRules } from "./rules";
import { importServers } from "./servers";
import { importTwins } from "./twins";
import { definitionModule, HostImport } from "./typescript";

/** The JSON files that are converted, and so are not copied. */
function takeSources(draft: Draft): void {
  for (const reading of draft.original.readings) {
    const sources = [...reading.hooks, ...declaredParts(reading).servers];
    for (const { file } of sources) draft.taken.add(file);
    draft.taken.add(manifestOf(reading.layout));
  }
}

function reportNativeParts({ original, diagnostics }: Draft): void {
  for (const { layout, languageServers, monitors, outputStyles, rules } of original.readings) {
    const kinds = Object.entries({
      "language servers": languageServers,
      monitors,
      "output styles": outputStyles,
      rules: importerOf(layout).rule ? [] : rules,
    });
    const names = kinds.filter(([, parts]) => parts.length > 0).map(([kind]) => kind);
    if (!names.length) continue;
    const fix = "If the plugin is of no use without them, set boxes in the config.";
    const where = { file: `native/${layout}`, boxes: [layout] };
    diagnostics.push(warning("import-scoped", `Only this box has the ${names.join(" and ")}.`, fix, where));
  }
}

/** Some collections put their plugins together in a build of their own. */
function reportEmpty({ original, diagnostics }: Draft): void {
  const isScoped = diagnostics.some(({ code }) => code === "import-scoped" || code === "import-unreadable");
  if (isScoped || original.projectRules?.length || original.readings.some(declaresParts)) return;
  const message = "The original has no skill, agent, command, hook or server that its hosts would load.";
  const fix = "If a build step puts the plugin together, import what that step writes.";
  diagnostics.push(warning("import-empty", message, fix, { file: CONFIG_FILE }));
}

/** One plugin's source tree. It reads nothing from the disk, and runs nothing. */
export function convertPlugin(
  original: Original,
  name: string,
  asked?: readonly BoxName[],
): { files: BoxFile[]; diagnostics: Diagnostic[]; boxes: readonly BoxName[] } {
  const draft = new Draft(original, asked);
  takeSources(draft);
  importProse(draft);
  importRules(draft);
  // Hooks and servers come after the files, because they become typed definitions only if the files that they name are
  // in the box.
  importLooseFiles(draft);
  importHooks(draft);
  const mcpServers = importServers(draft);
  importTwins(draft);
  // The source names the hosts of the original, so the config has to import those that it would not know.
  const isBuilt = (box: BoxName): boolean => !asked || asked.includes(box) || !LAYOUTS.includes(box);
  const built = draft.layouts.filter(isBuilt);
  const named = built.map((box) => (LAYOUTS.includes(box) ? box : new HostImport(ownerOf(box))));
  const added = named.filter((box) => box instanceof HostImport);
  const boxes = `${built}` === `${LAYOUTS}` ? undefined : named;
  const options = { ...importManifests(draft, name), boxes, markdownSpeaks: markdownSpeaker(draft)?.name, mcpServers };
  draft.add(CONFIG_FILE, definitionModule("definePlugin", options, added));
  draft.add("package.json", writeJson(packageFacts(draft, name)));
  reportNativeParts(draft);
  reportEmpty(draft);
  const diagnostics = draft.diagnostics
    .filter(({ boxes = [] }) => !boxes.length || boxes.some(isBuilt))
    .map((each) => ({ ...each, boxes: each.boxes?.filter(isBuilt) }));
  return { files: draft.finish(), diagnostics, boxes: built };
}
