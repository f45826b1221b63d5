import { GUARD_EVENTS, type HostName, type JsonObject } from "@hostpack/core";
import { hookSupport, pluginPaths } from "@hostpack/host-kit";
import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import { pruned, slug, splitBlock } from "@hostpack/host-kit/read";
import * as z from "zod/mini";
import { BUILT_IN_HOSTS } from "../hosts";
import { hookOptions } from "../parts/hook";
import type { Draft } from "./draft";
import { importerOf, ownerOf, withNeutralVariables } from "./layouts";
import { definitionModule } from "./typescript";

/** The seconds that hosts give a command with no timeout. `defineHook` would give it only 30. */
export const HOST_TIMEOUT_SECONDS = 600;

/** The options of a `defineHook` that runs a command. */
export interface TypedHook extends JsonObject {
  event: string;
  hosts: HostName[];
  command: string;
}

/** On a guard's event `defineHook` denies after a crash by default, while a hand-written hook does not. */
export function usualOnError(event: string): "ignore" | undefined {
  return GUARD_EVENTS.includes(event) ? "ignore" : undefined;
}

/** The options for `defineHook`, if they give the host exactly this handler. */
export function typedHook(draft: Draft, { host, layout }: HostView, hook: FoundHook): TypedHook | undefined {
  const { type: _type, command: given, timeout = HOST_TIMEOUT_SECONDS, ...others } = hook.value;
  const { event, matcher } = hook;
  if (hook.type !== "command" || typeof given !== "string" || !importerOf(layout).typesHook(host, hook))
    return undefined;
  const command = withNeutralVariables(given);
  const [block, rest] = splitBlock(BUILT_IN_HOSTS.host(host).blocks?.hook, {
    matcher: matcher || undefined,
    ...others,
  });
  const boxes = draft.layouts.filter((box) => BUILT_IN_HOSTS.box(box).readers.includes(BUILT_IN_HOSTS.host(host)));
  const options = { event, hosts: [host], command, timeout, onError: usualOnError(event), [host]: pruned(block) };
  const isExact =
    Object.keys(rest).length === 0 &&
    Number.isInteger(timeout) &&
    z.safeParse(hookOptions(BUILT_IN_HOSTS), options).success &&
    hookSupport(BUILT_IN_HOSTS.host(host), { event }).level !== "unsupported" &&
    pluginPaths(command).every((path) => boxes.every((box) => draft.ships(box, path)));
  return isExact ? options : undefined;
}

/** Names a hook after its script, or else after its event. */
export function addTyped(draft: Draft, hook: TypedHook): string {
  const script = pluginPaths(hook.command)
    .at(-1)
    ?.replace(/^.*\/|\.\w+$/g, "");
  const event = slug(hook.event.replace(/(?<=[a-z])(?=[A-Z])/g, "-"));
  const base = slug(script ?? "") || event;
  // A bridge is built as <name>.cjs, where the script itself may be.
  const isFree = (name: string): boolean =>
    !draft.has(`hooks/${name}.ts`) && !draft.tree.file(`hooks/${name}.cjs`) && !/^(?:con|prn|aux|nul)$/.test(name);
  let name = [base, base === event ? base : `${base}-${event}`].find(isFree);
  for (let count = 2; !name; count++) name = [`${base}-${count}`].find(isFree);
  const isEverywhere = hook.speaks && draft.layouts.every((box) => hook.hosts.includes(ownerOf(box)));
  draft.add(`hooks/${name}.ts`, definitionModule("defineHook", isEverywhere ? { ...hook, hosts: undefined } : hook));
  return `hooks/${name}.ts`;
}
