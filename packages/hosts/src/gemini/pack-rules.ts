import type { Rule } from "@hostpack/core";
import { deliverRules, type Packing } from "@hostpack/host-kit";
import { DEFAULT_CONTEXT_FILE, RULES_FOLDER } from "./layout";
import { keptLiteral } from "./literal";

/** Outside backticks, Gemini CLI 0.72.0 puts a file, or a complaint that there is none, in place of `@name`. */
const IMPORT_SYNTAX = /(?<skipped>(`+).*?\2)|(?<![^ \t\r\n])@(?=[a-z./])/gis;

export function packRules(rules: readonly Rule[], packing: Packing): void {
  deliverRules(rules, packing, {
    addAlwaysOn(rule, text) {
      packing.addText(
        `${RULES_FOLDER}/${rule.name}.md`,
        `${keptLiteral(packing, rule, text, IMPORT_SYNTAX)}\n`,
        rule.file,
      );
    },
    reachesSubagents: true,
  });
}

/** The manifest's list, which takes the place of the default file. */
export function contextFiles({ files, plugin }: Packing): string[] | undefined {
  const paths = [...plugin.publicFiles, ...(plugin.nativeFiles.gemini ?? []), ...files].map(({ path }) => path);
  const rules = paths.filter((path) => path.startsWith(`${RULES_FOLDER}/`));
  return rules.length ? [...paths.filter((path) => path === DEFAULT_CONTEXT_FILE), ...rules] : undefined;
}
