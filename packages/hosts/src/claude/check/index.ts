import { z } from "zod";
import { checkLineEnds } from "../../found/check/launch";
import { checkDropped, checkMisplaced, checkSkillFolders, checkText, usualSlips } from "../../found/check/loading";
import { atMember, type HostChecks, type Report } from "../../found/check/report";
import type { Catalogue, FoundPlugin } from "../../found/model";
import { child } from "../../found/values";
import { CLAUDE_DEFAULTS, CLAUDE_MANIFEST } from "../read";
import { checkDirectory } from "./directory";
import { checkHooks } from "./hooks";
import { checkManifest, checkName, MANIFEST_KEYS, manifestFields, person } from "./manifest";
import { checkMarkdown } from "./markdown";
import { checkOtherPrograms, checkServers } from "./servers";
import { toolPrefix } from "./vocabulary";

const HOST = "Claude Code";

/** As observed in Claude Code 2.1.358. */
export const claudeChecks: HostChecks = {
  title: HOST,
  install(plugin, report) {
    checkManifest(plugin, report);
    checkDropped(plugin.dropped, HOST, report);
    checkText(plugin, HOST, report, [CLAUDE_MANIFEST]);
    checkSkillFolders(plugin, report);
    const slips = usualSlips(".claude-plugin", Object.values(CLAUDE_DEFAULTS));
    checkMisplaced(plugin, plugin.servers.length > 0 ? slips : { ...slips, "mcp.json": ".mcp.json" }, HOST, report);
    checkMarkdown(plugin, report);
    checkHooks(plugin, report);
    checkServers(plugin, report);
    checkOtherPrograms(plugin, report);
    checkBins(plugin, report);
    if (report.tree.file("CLAUDE.md")) {
      const message = "Claude Code does not load a CLAUDE.md from a plugin.";
      report.warning("part-misplaced", message, "Put what the model should know into a skill.", { file: "CLAUDE.md" });
    }
  },
  directory: checkDirectory,
  catalogue: checkCatalogue,
  toolPrefix,
};

function checkBins({ bins, skills }: FoundPlugin, report: Report): void {
  for (const { file } of bins) {
    const { data, executable } = report.tree.file(file) ?? {};
    if (data?.[0] !== 0x23 || data[1] !== 0x21) continue;
    if (executable) checkLineEnds(file, report, true);
    else
      report.error(
        "not-executable",
        "The bin is not executable, so the shell cannot start it.",
        "Run `chmod +x` on it and commit that.",
        { file },
      );
  }
  if (bins[0]) {
    const fix = "To be used there, offer the same thing as an MCP tool and drop bin/.";
    report.note("hosted-bin-refused", "claude.ai refuses a plugin that has a bin/ folder.", fix, {
      file: bins[0].file,
    });
  }
  const script = bins[0]?.file ?? skills.flatMap(({ folder }) => report.tree.under(`${folder}/scripts`))[0];
  if (script !== undefined) {
    const message = "In Claude Cowork the shell is sealed, so the plugin's scripts cannot reach the user's machine.";
    report.note("hosted-shell-sealed", message, "Make an MCP tool of whatever must reach it.", { file: script });
  }
}

const remoteSource = z.object({ source: z.enum(["github", "url", "git-subdir", "npm", "archive", "command"]) });
const catalogueShape = z.object({
  name: z.string().regex(/^[^\s/\\]+$/, "Use a name with no space or slash"),
  owner: person,
  plugins: z.array(
    manifestFields.extend({ source: z.union([z.string(), remoteSource], "Give a ./path, or a git or npm source") }),
  ),
});
const CATALOGUE_KEYS = [
  "$schema",
  "name",
  "owner",
  "plugins",
  "description",
  "version",
  "metadata",
  "renames",
  "forceRemoveDeletedPlugins",
  "allowCrossMarketplaceDependenciesOn",
];
const ENTRY_KEYS = [...MANIFEST_KEYS, "source", "category", "tags", "strict", "relevance"];

function checkCatalogue(catalogue: Catalogue, report: Report): void {
  report.shape("catalogue-invalid", catalogue, catalogueShape, "Claude Code finds the marketplace invalid");
  report.unknownKeys("manifest-key-ignored", catalogue, CATALOGUE_KEYS, HOST);
  const metadata = child(catalogue, "metadata");
  if (!child(catalogue, "description") && !child(metadata, "description")) {
    report.warning("manifest-incomplete", "The marketplace has no description.", 'Add "description".', {
      file: catalogue.file,
    });
  }
  for (const entry of catalogue.entries) {
    report.unknownKeys("manifest-key-ignored", entry, ENTRY_KEYS, HOST);
    checkName(entry, report);
    const { source } = entry.value;
    if (typeof source !== "string" || source === "." || source.startsWith("./") || child(metadata, "pluginRoot"))
      continue;
    const message = `Claude Code refuses the source "${source}", which does not start with ./.`;
    report.error("catalogue-invalid", message, "Start it with ./.", atMember(entry, "source"));
  }
}
