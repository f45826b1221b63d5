import {
  type BoxFacts,
  CHANGES,
  EVENT_RESULTS,
  FAILURE_DECISIONS,
  type HookEntryFacts,
  isSharedEvent,
  type OwnHookFacts,
} from "@hostpack/core";
import type { HookProgram } from "@hostpack/host-kit";
import type { Program } from "../bundle/bundle-programs";
import { usesKey } from "../parts/hook";

type Member = HookProgram["hooks"][number] & { program: Program };

function ownFacts({ hook, filter, program }: Member, results: readonly string[]): OwnHookFacts {
  return {
    ...filter,
    hook: hook.name,
    onFailure: hook.onError === "deny" ? FAILURE_DECISIONS[hook.event as keyof typeof FAILURE_DECISIONS] : undefined,
    timeoutSeconds: hook.timeoutSeconds,
    repeat: hook.repeat || undefined,
    // Packages' code counts here: to run first for nothing costs less than a change that the other hooks miss.
    changes: CHANGES.some((key) => results.includes(key) && usesKey(program.code, key)) || undefined,
  };
}

/** What the runtime is told about the hooks behind one entry. `boxFacts` holds each hook's, and neither list is empty. */
export function hookEntryFacts(boxFacts: readonly BoxFacts[], members: readonly Member[]): HookEntryFacts {
  const { event } = (members[0] as Member).hook;
  const results = isSharedEvent(event) ? EVENT_RESULTS[event] : ["context", "message", "raw"];
  const names = boxFacts.flatMap((facts) => Object.entries(facts.names ?? {}));
  return {
    ...(boxFacts[0] as BoxFacts),
    names: names.length ? Object.fromEntries(names) : undefined,
    event,
    results,
    startsProcesses: members.some(({ program }) => program.startsProcesses) || undefined,
    reachesFiles: members.some(({ program }) => program.reachesFiles) || undefined,
    hooks: members.map((member) => ownFacts(member, results)),
  };
}
