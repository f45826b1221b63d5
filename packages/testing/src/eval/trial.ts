import type { OfferedPart, SkillDetection } from "@hostpack/host-kit/testing";
import type { DrivenHost } from "../host/driven-host";
import { HostRunError } from "../host/errors";
import { openSandbox } from "../host/sandbox";
import type { Relay } from "../host/session";
import type { InstallOptions } from "../host/types";
import { askProvider, type ModelAccess, ProviderError, withoutKey } from "./provider";

export interface TrialSetup {
  host: DrivenHost;
  detection: SkillDetection;
  access: ModelAccess;
  /** Every plugin whose skills compete. */
  installs: readonly InstallOptions[];
  /** The most replies that the model gives to one prompt. */
  maxTurns: number;
  timeoutSeconds: number;
}

export interface TrialSubject {
  plugin: string;
  skill: string;
  prompt: string;
}

/** One prompt, put once. `skills` are those that the model asked for, as the host spells them. */
export type Trial =
  { observed: true; fired: boolean; skills: string[] } | { observed: false; reason: string; isLasting?: boolean };

/** Gives the prompt to a fresh host, and relays its requests until the skill is chosen or the model has had its turns. */
export async function runTrial(setup: TrialSetup, { plugin, skill, prompt }: TrialSubject): Promise<Trial> {
  const { host, detection, access, maxTurns } = setup;
  const isSubject = (part: OfferedPart): boolean =>
    part.fromPlugin && part.name === skill && (part.plugin ?? plugin) === plugin;
  const chosen = new Map<string, OfferedPart>();
  const hasFired = (): boolean => [...chosen.values()].some(isSubject);
  const stop = new AbortController();
  let offered: OfferedPart[] | undefined;
  let [asked, answered] = [0, 0];
  let fault: Error | undefined;

  const relay: Relay = async (path, request) => {
    const end = host.driver.encode({ id: "end", text: "Done." });
    if (request.purpose !== "turn") return end;
    offered ??= request.offered.skills;
    for (const part of detection.chosenSkills(request.body, offered)) chosen.set(part.id, part);
    if (!offered.some(isSubject)) fault ??= new Error("The host did not offer this skill to the model.");
    if (fault || hasFired() || asked >= maxTurns) return end;
    asked++;
    try {
      const reply = await askProvider(detection, access, { path, request, signal: stop.signal });
      answered++;
      return reply;
    } catch (thrown) {
      fault ??= thrown as Error;
      return end;
    }
  };

  const sandbox = await openSandbox(host, {}, true, relay);
  try {
    for (const install of setup.installs) await sandbox.install(install);
    const timeout = setup.timeoutSeconds * 1000;
    // Nobody is there to approve a call, so the model can look and cannot change anything.
    await sandbox.run({ steps: [], prompt, plugin, model: access.model, permissions: "ask", timeout });
  } catch (thrown) {
    if (!(thrown instanceof HostRunError)) throw thrown;
    fault ??= thrown;
  } finally {
    stop.abort();
    await sandbox.dispose();
  }
  const fired = hasFired();
  if (fired || (!fault && answered > 0)) return { observed: true, fired, skills: [...chosen.keys()] };
  // The rest of the kit's message is advice for a test's script.
  const reason = fault?.message.replace(/\nIf that is intended.*/, "") ?? "The prompt never reached the model.";
  return {
    observed: false,
    reason: withoutKey(reason, access),
    isLasting: fault instanceof ProviderError && fault.isLasting,
  };
}
