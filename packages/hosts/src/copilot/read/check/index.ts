import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import {
  asTexts,
  atKey,
  atMatcher,
  atMember,
  checkDropped,
  checkHookLaunch,
  checkMatcherSyntax,
  checkMisplaced,
  checkText,
  checkTimeoutInSeconds,
  type HostChecks,
  type Report,
  suggest,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { checkStandard } from "../../../agent-plugins/check/index";
import { COPILOT_FOLDER } from "../../pack-extension";
import { EVENTS } from "../event-names";

const HOST = "Copilot";
const catalogueShape = z.object({
  name: z.string(),
  owner: z.object({ name: z.string() }),
  plugins: z.array(
    z.object({ name: z.string(), source: z.union([z.string(), z.object({})], "Give a path or a source object") }),
  ),
});

/** As observed in Copilot CLI 1.0.102. */
export const copilotChecks: HostChecks = {
  install(plugin, report) {
    if (plugin.layout === "agent-plugins") checkStandard(plugin, report);
    else checkDropped({ skills: plugin.dropped.skills, servers: [], hooks: [] }, HOST, report);
    checkText(plugin, HOST, report);
    checkDropped({ skills: [], servers: [], hooks: plugin.dropped.hooks }, HOST, report);
    for (const hook of plugin.hooks) checkHook(hook, report);
    for (const { file, dropped } of plugin.dropped.rules) {
      report.warning(
        "part-unsupported",
        `Copilot CLI skips this rule, because ${dropped}.`,
        "Rename it and set that key.",
        { file },
      );
    }
    checkAgentTools(plugin, report);
    // With a second manifest, the parts at the root are there for that layout's host.
    if (report.tree.under(".").some((path) => /^\.[\w-]+\/plugin\.json$/.test(path))) return;
    const isCodexHooks = JSON.stringify(plugin.manifest?.value.extensions ?? {}).includes("./hooks/hooks.json");
    const places = ["agents", "commands", ...(isCodexHooks ? [] : ["hooks/hooks.json"])];
    checkMisplaced(plugin, Object.fromEntries(places.map((path) => [path, `${COPILOT_FOLDER}/${path}`])), HOST, report);
  },
  catalogue(catalogue, report) {
    report.shape("catalogue-invalid", catalogue, catalogueShape, "Copilot finds the marketplace invalid");
  },
  toolPrefix: (_, server) => `${server.replaceAll(".", "-")}-`,
  timeoutSeconds: ({ value }) => Number(value.timeoutSec ?? value.timeout),
  waitsForHookPipes: true,
};

function checkHook(hook: FoundHook, report: Report): void {
  const { event, matcher, value } = hook;
  const never = (reason: string, fix: string, key: string): void =>
    report.error("hook-dropped", `Copilot never runs this ${event} hook, because ${reason}.`, fix, atMember(hook, key));
  if (!EVENTS.includes(event))
    never("it has no such event", suggest(event, EVENTS, "Use one of its events, such as preToolUse."), "type");
  if (hook.args?.length && value.exec === undefined)
    never('"args" goes only with "exec"', 'Write "exec" for "command".', "args");
  else
    checkHookLaunch(
      hook,
      { host: HOST, roots: ["PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"], cwd: "." },
      report,
    );
  for (const key of ["timeout", "timeoutSec"]) checkTimeoutInSeconds(hook, HOST, report, key);
  if (matcher === "*" && /^(?:pre|post)ToolUse/.test(event))
    never('under a camelCase event "*" matches nothing', "Leave the matcher out.", "matcher");
  if (checkMatcherSyntax(hook, HOST, report) && matcher?.split("|").every((name) => name.startsWith("mcp__"))) {
    report.warning(
      "matcher-unmatched",
      `"${matcher}" matches no tool of Copilot.`,
      "Write <server>-<tool>.",
      atMatcher(hook),
    );
  }
  if (/\$\{?PLUGIN_DATA\b(?!:?-)/.test([hook.command, ...(hook.args ?? [])].join(" "))) {
    report.warning("variable-unfilled", "Copilot sets no PLUGIN_DATA for a hook.", "Use COPILOT_PLUGIN_DATA.", hook);
  }
}

function checkAgentTools({ agents }: HostView, report: Report): void {
  for (const agent of agents) {
    const dropped = /mcp__[\w-]+/.exec(asTexts(agent.frontmatter.tools).join())?.[0];
    if (dropped)
      report.warning(
        "agent-tool-unknown",
        `Copilot has no tool named ${dropped}.`,
        "Write <server>/<tool>.",
        atKey(agent, "tools"),
      );
  }
}
