import type { HostChecks, HostView, Report } from "@hostpack/host-kit/read";
import {
  checkDropped,
  checkLineEnds,
  checkMisplaced,
  checkSkillFolders,
  checkText,
  usualSlips,
} from "@hostpack/host-kit/read";
import { CLAUDE_MANIFEST } from "../../box";
import { facts } from "../../facts";
import { CLAUDE_DEFAULTS } from "../plugin";
import { checkCatalogue, checkEntry } from "./catalogue";
import { checkDirectory } from "./directory";
import { checkHooks } from "./hooks";
import { checkManifest } from "./manifest";
import { checkMarkdown } from "./markdown";
import { checkProse } from "./prose";
import { checkOtherPrograms, checkServers } from "./servers";
import { settingDefaults } from "./settings";
import { toolPrefix } from "./vocabulary";

const HOST = "Claude Code";

/** As observed in Claude Code 2.1.358. */
export const claudeChecks: HostChecks = {
  install(plugin, report) {
    checkManifest(plugin, report);
    checkEntry(plugin, report);
    // An empty URL marks a connector that the user fills in, so two of them are not duplicates.
    const servers = plugin.dropped.servers.filter(({ url }) => url !== "");
    checkDropped({ ...plugin.dropped, servers }, HOST, report);
    checkText(plugin, HOST, report, [CLAUDE_MANIFEST]);
    checkSkillFolders(plugin, report);
    const slips = usualSlips(".claude-plugin", Object.values(CLAUDE_DEFAULTS));
    checkMisplaced(plugin, plugin.servers.length > 0 ? slips : { ...slips, "mcp.json": ".mcp.json" }, HOST, report);
    checkMarkdown(plugin, report);
    checkProse(plugin, report);
    checkHooks(plugin, report);
    checkServers(plugin, report);
    checkOtherPrograms(plugin, report);
    checkBins(plugin, report);
    for (const file of ["CLAUDE.md", "CLAUDE.local.md"].filter((name) => report.tree.file(name))) {
      report.warning(
        "part-misplaced",
        `Claude Code does not load a ${file} from a plugin.`,
        "Put what the model should know into a skill.",
        { file },
      );
    }
    for (const { path: file, leads } of report.tree.source.links ?? []) {
      if (leads !== "inside" && leads !== "marketplace") continue;
      const message =
        "A checkout on Windows turns a symlink into a text file, and Claude Code's validator does not follow it.";
      if (/^(?:skills|agents|commands|hooks)(?:\/|$)/.test(file))
        report.warning("symlink", message, "Put a copy in its place.", { file });
    }
  },
  directory: checkDirectory,
  catalogue: checkCatalogue,
  toolPrefix,
  settingDefaults,
  unsetVariables:
    /^CLAUDE_(?:FILES?|SKILL_DIR|FILE_PATHS?|SESSION_ID|PROMPT|COMMAND|BASH_COMMAND|NOTIFICATION|TRANSCRIPT_PATH|PLUGIN_(?:DIR|PATH)|PROJECT_(?:ROOT|PATH)|WORKING_DIR\w*|CWD)$/,
  blocksOnlyOnExit2: ({ event, value }) =>
    event === "Stop" || (/^(?:PreToolUse|UserPromptSubmit)$/.test(event) && value.onFailure !== "block"),
  contextCap: () => ({ length: facts.maxContextLength(), shown: "a 2 KB preview" }),
};

function checkBins({ bins, skills }: HostView, report: Report): void {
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
    const message = "Claude Cowork's shell is isolated, so the plugin's scripts cannot reach the user's machine.";
    report.note("hosted-shell-sealed", message, "If a script needs the user's machine, turn it into an MCP tool.", {
      file: script,
    });
  }
}
