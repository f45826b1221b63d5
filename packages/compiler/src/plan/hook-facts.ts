import {
  type BoxFacts,
  CHANGES,
  EVENT_RESULTS,
  FAILURE_DECISIONS,
  type Hook,
  type HookEntryFacts,
  isSharedEvent,
  type OwnHookFacts,
  type ReadField,
  type ResultKey,
} from "@hostpack/core";
import type { HookProgram, Host } from "@hostpack/host-kit";
import type { Program } from "../bundle/bundle-programs";
import { usesKey } from "../parts/hook";

type Member = HookProgram["hooks"][number] & { program: Program };

/** The host's field readers that the hook needs, each with its file in the box. */
export function readersOf(host: Host, { fields }: Hook): [field: ReadField, file: string][] {
  const needed = host.fieldReaders?.filter((field) => fields?.includes(field)) ?? [];
  return needed.map((field) => [field, `lib/hostpack/${host.name}-${field}.cjs`]);
}

function ownFacts(host: Host, { hook, filter, program }: Member, results: readonly string[]): OwnHookFacts {
  const readers = readersOf(host, hook);
  // Packages' code counts in this guess: to run first for nothing costs less than a change that the other hooks miss.
  const mayReturn = (key: ResultKey): boolean =>
    hook.declaresResults
      ? hook.results.includes(key)
      : results.includes(key) && (!!hook.script || usesKey(program.code, key));
  return {
    ...filter,
    hook: hook.name,
    onFailure: hook.onError === "deny" ? FAILURE_DECISIONS[hook.event as keyof typeof FAILURE_DECISIONS] : undefined,
    timeoutSeconds: hook.timeoutSeconds,
    repeat: hook.repeat || undefined,
    background: hook.background,
    declared: hook.declaresResults ? hook.results : undefined,
    readers: readers.length ? Object.fromEntries(readers) : undefined,
    changes: CHANGES.some(mayReturn) || undefined,
  };
}

function gapsOn(host: Host, event: string, results: readonly string[]): HookEntryFacts["gaps"] {
  return host.hookSupport.flatMap(({ events, results: covered = [], kinds, support }) => {
    if (support.level === "native" || events?.some((each) => each === event) === false) return [];
    return covered
      .filter((result) => results.includes(result))
      .map((result) => ({ result, kinds, detail: support.detail }));
  });
}

/** What the runtime is told about the hooks behind one entry. `boxFacts` holds each hook's, and neither list is empty. */
export function hookEntryFacts(host: Host, boxFacts: readonly BoxFacts[], members: readonly Member[]): HookEntryFacts {
  const { event } = (members[0] as Member).hook;
  const results = isSharedEvent(event) ? EVENT_RESULTS[event] : ["context", "message", "raw"];
  const names = boxFacts.flatMap((facts) => Object.entries(facts.names ?? {}));
  return {
    ...(boxFacts[0] as BoxFacts),
    names: names.length ? Object.fromEntries(names) : undefined,
    event,
    results,
    gaps: gapsOn(host, event, results),
    maxContextLength: host.maxContextLength?.(event),
    startsProcesses: members.some(({ program }) => program.startsProcesses) || undefined,
    reachesFiles: members.some(({ program }) => program.reachesFiles) || undefined,
    hooks: members.map((member) => ownFacts(host, member, results)),
  };
}
