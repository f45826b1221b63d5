import { incompleteAdapter } from "@hostpack/compiler";
import { eventOf, type Launched, launchedBy, notInClone, relocated, type Subject } from "@hostpack/compiler/check";
import type { Reading } from "@hostpack/compiler/open";
import { type Diagnostic, note, warning } from "@hostpack/core";
import { FileTree, Report } from "@hostpack/host-kit/read";
import { openTrialHome } from "./trial-home";
import { tryHook } from "./try-hook";
import { tryServer } from "./try-server";

async function tryIn(
  subject: Subject,
  reading: Reading,
  ignored: ReadonlySet<string>,
  isGuest: boolean,
): Promise<Diagnostic[]> {
  const { host, plugin } = reading;
  const report = new Report(new FileTree(subject.files), [plugin.layout]);
  // What a guest makes of a server's entry is known without starting it.
  const launched = launchedBy(plugin, report.tree).filter(({ hook }) => hook || !isGuest);
  const untried = [
    ...plugin.hooks
      .filter((hook) => !launched.some((each) => each.hook === hook))
      .map((hook) => [hook, `The ${hook.event} hook is of the type ${hook.type}`] as const),
    ...plugin.servers
      .filter(({ url }) => url)
      .map((server) => [server, `The server "${server.name}" is remote`] as const),
  ];
  for (const [place, what] of untried)
    report.note("run-skipped", `${what}, so it was not tried.`, "Test it in the real host.", place);
  if (launched.length === 0) return relocated(subject, report);

  const simulator = (await host.adapter.testing?.())?.simulator;
  if (!simulator)
    return [incompleteAdapter(host, "simulator", "its hooks and servers were not run", isGuest ? note : warning)];
  const home = await openTrialHome(subject, reading, simulator, ignored);
  try {
    // What starts a session may prepare for the rest.
    const rank = ({ hook }: Launched): number => Number(!hook || eventOf(host, hook) !== "SessionStart");
    for (const each of launched.toSorted((a, b) => rank(a) - rank(b))) {
      if (each.hook) await tryHook(home, each, each.hook, report);
      if (each.server) await tryServer(home, each, each.server, report);
    }
  } finally {
    home.dispose();
  }
  return relocated(subject, report);
}

/** Starts each server and fires each hook, as each host that installs the plugin would. */
export async function trial(subject: Subject): Promise<Diagnostic[]> {
  const ignored = notInClone(subject);
  const found: Diagnostic[] = [];
  for (const reading of subject.readings) found.push(...(await tryIn(subject, reading, ignored, false)));
  const placeOf = ({ file, line }: Diagnostic): string => `${file}:${line}`;
  const known = new Set(found.map(placeOf));
  // The plugin was not made for a guest, so what goes wrong only there fails no check.
  for (const guest of subject.guests ?? []) {
    for (const each of await tryIn(subject, guest, ignored, true)) {
      if (known.has(placeOf(each)) || each.code === "run-skipped" || each.code === "hook-holds-pipes") continue;
      const message = `${guest.host.title} installs this layout too. ${each.message}`;
      found.push({ ...each, code: "lost-in-other-host", severity: "note", message });
    }
  }
  return found;
}
