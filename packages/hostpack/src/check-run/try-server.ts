import { checkToolsExist, type Launched } from "@hostpack/compiler/check";
import { figure, isObject, type Tool } from "@hostpack/core";
import { asText, type FoundServer, type Report } from "@hostpack/host-kit/read";
import type { ServerEntry } from "@hostpack/host-kit/testing";
import { listTools } from "../install/check-servers";
import { ProgramFailure } from "../install/run-program";
import { NEEDS_NETWORK, reportMissingImport, reportSkipped } from "./crash";
import type { TrialHome } from "./trial-home";

const PATIENCE_SECONDS = 20;
/** A program that says this wants something from its user, which a throwaway home lacks. */
const WANTS_SETUP = /\b(?:[A-Z]+_)+(?:KEY|TOKEN|SECRET|PASSWORD|URL)\b|\b(?:API key|credentials|log ?in)\b/;

function judgeTools(
  { host, view }: TrialHome,
  { subject, place }: Launched,
  server: string,
  listed: unknown[],
  report: Report,
): void {
  const tools = listed.filter(isObject).map((tool) => ({ inputSchema: {}, ...tool, name: String(tool.name) }) as Tool);
  for (const tool of tools) {
    const { maxToolNameLength: longestName = Infinity, maxToolDescriptionLength: longestText = Infinity } = host;
    const faults = [
      host.mcpToolName(view.name, server, tool.name).length > longestName &&
        `its full name is over ${longestName} characters`,
      (asText(tool.description)?.length ?? 0) > longestText &&
        `it cuts a description at ${figure(longestText)} characters`,
      ...(host.toolProblems?.(tool) ?? []).map(({ support }) => support.level === "unsupported" && support.detail),
    ];
    for (const fault of faults.filter(Boolean)) {
      const message = `${subject} lists the tool ${tool.name}, which ${host.title} does not pass on whole: ${fault}.`;
      report.warning("server-tool-lost", message, "Change the tool to fit.", place);
    }
  }
  const prefix = host.reader.checks.toolPrefix(view.name, server);
  checkToolsExist(
    view,
    prefix,
    tools.map(({ name }) => name),
    report,
  );
}

/** Starts the server and asks it for its tools. No tool is called. */
export async function tryServer(
  home: TrialHome,
  launched: Launched,
  server: FoundServer,
  report: Report,
): Promise<void> {
  const { command, args, value } = server;
  const env = Object.fromEntries(
    Object.entries(isObject(value.env) ? value.env : {}).map(([name, text]) => [name, String(text)]),
  );
  const entry = { ...value, command, args, env } as ServerEntry;
  const start = home.simulator.startServer(entry, home, home.user);
  const refusals = home.refusals();
  // A host that passes on only some variables would let the server past the proxy.
  const proxies = Object.entries(home.user).filter(([name]) => /_proxy$/i.test(name));
  try {
    const tools = await listTools({
      program: start.command,
      args: start.args ?? [],
      cwd: start.cwd,
      env: { ...start.env, ...Object.fromEntries(proxies) },
      timeoutSeconds: PATIENCE_SECONDS,
    });
    judgeTools(home, launched, server.name, tools, report);
  } catch (thrown) {
    if (!(thrown instanceof ProgramFailure)) throw thrown;
    const failure = home.tidy(thrown.message);
    const unfilled = /\$\{[^}]+\}/.exec(JSON.stringify([start.command, start.args, start.env]))?.[0];
    if (home.refusals() > refusals) return reportSkipped(launched, NEEDS_NETWORK, report);
    if (reportMissingImport(launched, failure, report)) return;
    if (unfilled) return reportSkipped(launched, `it needs a value for ${unfilled}`, report);
    // This machine may lack a program, or a user's key, that the plugin's users have.
    const mayBeOurs =
      thrown.timedOut || WANTS_SETUP.test(failure) || (failure.includes("(ENOENT)") && !/[\\/]/.test(start.command));
    const message = `${launched.subject} (${home.tidy(start.command)}) ${failure.slice(0, 600)}`;
    const fix = "Mend the cause. It has to start from a clone, in an empty home folder.";
    report[mayBeOurs ? "warning" : "error"]("server-failed", message, fix, launched.place);
  }
}
