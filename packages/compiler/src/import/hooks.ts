import { type HostName, type JsonObject, warning } from "@hostpack/core";
import { hookSupport, pluginPaths } from "@hostpack/host-kit";
import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import { child, items, members, pruned, slug, splitBlock } from "@hostpack/host-kit/read";
import { decodeText } from "@hostpack/text";
import * as z from "zod/mini";
import { BUILT_IN_HOSTS } from "../hosts";
import { hookOptions } from "../parts/hook";
import type { Draft } from "./draft";
import { importerOf, manifestOf, ownerOf, withNeutralVariables } from "./layouts";
import { definitionModule } from "./typescript";

/** The seconds that hosts give a command with no timeout. `defineHook` would give it only 30. */
const HOST_TIMEOUT_SECONDS = 600;
/** The events on which `defineHook` denies after a crash by default, while a hand-written hook does not. */
const GUARDS = /^(?:PreToolUse|PermissionRequest)$/;

interface TypedHook extends JsonObject {
  event: string;
  hosts: HostName[];
  command: string;
}

/** The options for `defineHook`, if they give the host exactly this handler. */
function typedHook(draft: Draft, { host, layout }: HostView, hook: FoundHook): TypedHook | undefined {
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
  const onError = GUARDS.test(event) ? "ignore" : undefined;
  const options = { event, hosts: [host], command, timeout, onError, [host]: pruned(block) };
  const isExact =
    Object.keys(rest).length === 0 &&
    Number.isInteger(timeout) &&
    z.safeParse(hookOptions(BUILT_IN_HOSTS), options).success &&
    hookSupport(BUILT_IN_HOSTS.host(host), { event }).level !== "unsupported" &&
    pluginPaths(command).every((path) => boxes.every((box) => draft.ships(box, path)));
  return isExact ? options : undefined;
}

/** Names a hook after its script, or else after its event. */
function addTyped(draft: Draft, hook: TypedHook): string {
  const script = pluginPaths(hook.command)
    .at(-1)
    ?.replace(/^.*\/|\.\w+$/g, "");
  const event = slug(hook.event.replace(/(?<=[a-z])(?=[A-Z])/g, "-"));
  const base = slug(script ?? "") || event;
  const isFree = (name: string): boolean => !draft.has(`hooks/${name}.ts`) && !/^(?:con|prn|aux|nul)$/.test(name);
  let name = [base, base === event ? base : `${base}-${event}`].find(isFree);
  for (let count = 2; !name; count++) name = [`${base}-${count}`].find(isFree);
  draft.add(`hooks/${name}.ts`, definitionModule("defineHook", hook));
  return `hooks/${name}.ts`;
}

/** All of a host's hooks, in its own format and in the file that it reads by default. */
function addNative(draft: Draft, { host, layout, hooks, hookSources }: HostView): string {
  const { path, manifest } = importerOf(layout).hooksFile(host);
  if (manifest) draft.overlay(layout, manifestOf(layout), manifest);
  const sources = hookSources.filter((source) =>
    hooks.some((hook) => hook.file === source.file && source.path.every((step, index) => hook.path[index] === step)),
  );
  const whole = sources.length === 1 && sources[0]?.path.length === 0 ? draft.tree.file(sources[0].file) : undefined;
  if (whole) draft.ship([layout], path, decodeText(whole.data, whole.path));
  else {
    const events = new Map<string, JsonObject[]>();
    for (const [event, groups] of sources.flatMap((source) => members(child(source, "hooks") ?? source))) {
      events.set(event, [...(events.get(event) ?? []), ...items(groups).map(({ value }) => value as JsonObject)]);
    }
    draft.overlay(layout, path, { hooks: Object.fromEntries(events) });
  }
  return `native/${layout}/${path}`;
}

/** Hooks stay with the hosts that run them today. A host's hooks are all typed or all in its own format. */
export function importHooks(draft: Draft): void {
  const readings = draft.original.readings.filter(({ hooks }) => hooks.length > 0);
  const typed: TypedHook[] = [];
  const files: string[] = [];
  for (const reading of readings) {
    const { host, hooks, dropped } = reading;
    const options = hooks.flatMap((hook) => typedHook(draft, reading, hook) ?? []);
    const isShared = (hook: FoundHook): boolean =>
      readings.some((other) =>
        other.hooks.some(({ file, path }) => file === hook.file && `${path}` === `${hook.path}`),
      );
    if (options.length < hooks.length || !dropped.hooks.every(isShared)) {
      files.push(addNative(draft, reading));
      continue;
    }
    for (const hook of options) {
      const twin = typed.find(
        (other) =>
          !other.hosts.includes(host) && ["event", "command", "timeout"].every((key) => other[key] === hook[key]),
      );
      if (twin) Object.assign(twin, hook, { hosts: [...twin.hosts, host] });
      else typed.push(hook);
    }
  }
  files.unshift(...typed.map((hook) => addTyped(draft, hook)));
  const hosts = readings.map(({ host }) => BUILT_IN_HOSTS.host(host));
  const { older } = draft.original;
  if (older?.hooks) {
    const { path } = importerOf(older.box).hooksFile(ownerOf(older.box));
    draft.ship([older.box], path, decodeText(older.hooks.data, older.hooks.path));
    files.push(`native/${older.box}/${path}`);
    hosts.push(BUILT_IN_HOSTS.host(ownerOf(older.box)));
  }
  if (!files.length) return;

  const without = draft.layouts.filter((box) => !hosts.includes(BUILT_IN_HOSTS.box(box).readers[0]));
  const message = `The hooks will run only in ${[...new Set(hosts.map(({ title }) => title))].join(" and ")}, since other hosts send other payloads.`;
  const fix = "To run a hook in every host, rewrite it as defineHook({ event, run }).";
  if (without.length)
    draft.diagnostics.push(warning("import-scoped", message, fix, { file: files[0], boxes: without }));
}
