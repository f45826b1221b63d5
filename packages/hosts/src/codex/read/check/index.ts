import type { Catalogue, FoundSkill, HostView } from "@hostpack/host-kit/read";
import {
  atKey,
  atMember,
  checkDropped,
  checkText,
  child,
  declaredParts,
  type HostChecks,
  type Report,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { checkStandard } from "../../../agent-plugins/check/index";
import { CODEX_MANIFEST } from "../../box";
import { LARGEST_STANDARD_SKILL } from "../../standard-box";
import { isUsablePath, readCodexLayout } from "../plugin";
import { checkHooks } from "./hooks";
import { checkNative, checkPaths } from "./native";

const HOST = "Codex";

const VAGUE_WORD =
  /^(?:\d+|.|a[in]|do|go|it|my|the|new|run|use|main|core|base|misc|stuff|things?|helpers?|utils?|utilities|tools?|skills?|tasks?|agent|assistant|general|generic|default|common|custom|index|plugin|process|handler?|manager?|work|basic|foo|bar|temp|v\d+)$/;

/** As observed in Codex 0.177.3. */
export const codexChecks: HostChecks = {
  install(plugin, report) {
    if (plugin.layout === "agent-plugins") checkInStandardLayout(plugin, report);
    else checkNative(plugin, report);
    checkText(plugin, HOST, report);
    checkHooks(plugin, report);
    for (const skill of plugin.skills) checkSkillName(skill, report);
    for (const { path } of report.tree.source.links ?? []) {
      const fix = "Put a copy in its place.";
      const isLoaded = /^skills\/[^/]+(?:\/SKILL\.md)?$|^skills$|^hooks(?:\/|$)|mcp\.json$/.test(path);
      report[isLoaded ? "error" : "warning"]("symlink", "Codex drops every symlink when it installs a plugin.", fix, {
        file: path,
      });
    }
  },
  catalogue: checkCatalogue,
  entryFault(entryName, plugin) {
    if (!plugin) return `Codex cannot install "${entryName}": its folder has no manifest.`;
    return plugin.name === entryName
      ? undefined
      : `Codex cannot install "${entryName}": its manifest calls it "${plugin.name}".`;
  },
  toolPrefix: (_, server) => `mcp__${server.replace(/\W/g, "_")}__`,
  blocksOnlyOnExit2: ({ event, value }) =>
    /^(?:PreToolUse|UserPromptSubmit|Stop)$/.test(event) && value.onFailure !== "block",
  waitsForHookPipes: true,
  // Its limit is in tokens, which it takes to be four bytes each. 0 lifts it.
  contextCap: ({ value: { additionalContextLimit = 2500 } }) => ({
    length: Number(additionalContextLimit) * 4,
    shown: "the start and the end",
  }),
};

function checkInStandardLayout(plugin: HostView, report: Report): void {
  checkStandard(plugin, report);
  const servers = plugin.dropped.servers.filter(({ dropped }) => dropped?.includes('"sse" transport'));
  checkDropped({ skills: [], hooks: plugin.dropped.hooks, servers }, HOST, report);
  const extension = child(child(plugin.manifest, "extensions"), "com.openai");
  checkPaths(child(extension, "hooks"), report);
  if (extension)
    report.unknownKeys("manifest-key-ignored", extension, ["hooks", "interface", "apps", "onboardingSkill"], HOST);

  for (const { file } of plugin.skills) {
    const bytes = report.tree.file(file)?.data.length ?? 0;
    if (bytes <= LARGEST_STANDARD_SKILL) continue;
    const message = `Codex cuts a skill at 8,000 bytes in this layout; this one has ${bytes}.`;
    report.warning("skill-truncated", message, "Move the details into files beside it, and link to them.", { file });
  }
  if (plugin.hookSources.length > 0) return;
  const fix = 'Name the file in "extensions"."com.openai"."hooks" of plugin.json.';
  const [shadowed] = report.tree.file(CODEX_MANIFEST) ? declaredParts(readCodexLayout(report.tree.source)).hooks : [];
  const undeclared = report.tree.under("com.openai").find((path) => path.endsWith("hooks.json"));
  if (shadowed)
    report.error("layout-shadowed", `The root plugin.json makes Codex ignore ${CODEX_MANIFEST} and these hooks.`, fix, {
      file: shadowed.file,
    });
  else if (undeclared)
    report.error("hook-dropped", "Codex never runs these hooks, because the manifest does not name them.", fix, {
      file: undeclared,
    });
}

function checkSkillName(skill: FoundSkill, report: Report): void {
  if (
    !skill.modelInvocable ||
    !skill.name
      .toLowerCase()
      .split(/[-_ ]/)
      .every((word) => VAGUE_WORD.test(word))
  )
    return;
  const message = `Codex shows the model a skill's name alone, and "${skill.name}" does not say what this one does.`;
  report.warning(
    "skill-name-vague",
    message,
    "Name it for its task, such as `review-migration`.",
    atKey(skill, "name"),
  );
}

const catalogueShape = z.object({
  name: z.string(),
  plugins: z.array(
    z.object({
      name: z.string(),
      source: z.union([z.string(), z.object({})], "Give a ./path or a source object"),
      policy: z
        .object({
          installation: z.enum(["AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"]).optional(),
          authentication: z.enum(["ON_INSTALL", "ON_USE"]).optional(),
        })
        .optional(),
    }),
  ),
});

function checkCatalogue(catalogue: Catalogue, report: Report): void {
  report.shape("catalogue-invalid", catalogue, catalogueShape, "Codex finds the marketplace invalid");
  for (const entry of catalogue.entries) {
    if (entry.source === undefined || entry.source === "." || isUsablePath(entry.source)) continue;
    const message = `Codex leaves out "${entry.name}": its source must start with ./ and hold no "..".`;
    report.error("catalogue-invalid", message, "Correct the path.", atMember(entry, "source"));
  }
}
