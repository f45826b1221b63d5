import type { FoundHook, HostChecks, Report } from "@hostpack/host-kit/read";
import {
  atMatcher,
  atMember,
  checkDropped,
  checkHookLaunch,
  checkMatcherSyntax,
  checkServerLaunch,
  checkSkillFolders,
  checkText,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { WRITTEN_TOOLS } from "../agent-tools";
import { facts } from "../facts";
import { EXTENSION_NAME } from "../layout";

const HOST = facts.title;
const LAUNCH = { host: HOST, roots: ["extensionPath"] };
const manifestShape = z.object({
  name: z.string().regex(EXTENSION_NAME, "Use only letters, digits and hyphens"),
  version: z.string().min(1),
});

function checkHook(hook: FoundHook, report: Report): void {
  const { event, matcher = "", value } = hook;
  checkHookLaunch({ ...hook, args: undefined }, LAUNCH, report);
  if (hook.args?.length) {
    report.error(
      "hook-dropped",
      `${HOST} runs this ${event} hook without its "args".`,
      'Put them into "command".',
      atMember(hook, "args"),
    );
  }
  if (typeof value.timeout === "number" && value.timeout < 100) {
    const message = `${HOST} counts a timeout in milliseconds, so it stops this ${event} hook before it can answer.`;
    report.error("hook-dropped", message, `Write ${value.timeout * 1000}.`, atMember(hook, "timeout"));
  }
  const unmatched = (fix: string): void =>
    report.warning("matcher-unmatched", `"${matcher}" matches nothing in ${HOST}.`, fix, atMatcher(hook));
  if (!event.endsWith("Tool")) {
    if (/^(Session|PreCompress)/.test(event) && /[^\w*]/.test(matcher.trim()))
      unmatched("It is compared as it is on this event. Give each value a group of its own.");
  } else if (checkMatcherSyntax(hook, HOST, report) && matcher.split("|").every((name) => WRITTEN_TOOLS.has(name))) {
    unmatched(`Write ${matcher.replace(/\w+/g, (name) => WRITTEN_TOOLS.get(name) ?? name)}.`);
  }
}

/** As observed in Gemini CLI 0.72.0, whose own `extensions validate` reads only the manifest. */
export const geminiChecks: HostChecks = {
  install(plugin, report) {
    const { manifest, dropped } = plugin;
    if (manifest) report.shape("manifest-invalid", manifest, manifestShape, `${HOST} does not load the extension`);
    checkText(plugin, HOST, report);
    checkDropped(dropped, HOST, report);
    checkSkillFolders(plugin, report);
    for (const kind of ["agent", "command"] as const) {
      for (const { name, file, dropped: reason } of dropped[`${kind}s`])
        report.error(
          `${kind}-dropped`,
          `${HOST} skips the ${kind} "${name}", because ${reason}.`,
          "Correct the cause, or remove it from the plugin.",
          { file },
        );
    }
    for (const server of plugin.servers) {
      const inside = /^\$\{extensionPath\}(.*)/.exec(String(server.value.cwd))?.[1]?.replaceAll("${/}", "/");
      checkServerLaunch(server, { ...LAUNCH, cwd: inside === undefined ? undefined : `.${inside}` }, report);
    }
    for (const hook of plugin.hooks) checkHook(hook, report);
  },
  timeoutSeconds: ({ value }) => Number(value.timeout) / 1000,
  toolPrefix: (_plugin, server) => `mcp_${server}_`,
};
