import { type JsonObject, note, warning } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import { child, items, members } from "@hostpack/host-kit/read";
import { decodeText } from "@hostpack/text";
import { BUILT_IN_HOSTS } from "../hosts";
import { bridgedHook } from "./bridged-hook";
import type { Draft } from "./draft";
import { importerOf, manifestOf, ownerOf } from "./layouts";
import { addTyped, type TypedHook, typedHook } from "./typed-hook";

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

/** A host's hooks are all typed or all in its own format, so this has one entry for each hook or is undefined. */
function allTyped(draft: Draft, reading: HostView): TypedHook[] | undefined {
  const options = reading.hooks.flatMap((hook) => typedHook(draft, reading, hook) ?? []);
  const isShared = (hook: FoundHook): boolean =>
    draft.original.readings.some((other) =>
      other.hooks.some(({ file, path }) => file === hook.file && `${path}` === `${hook.path}`),
    );
  return options.length === reading.hooks.length && reading.dropped.hooks.every(isShared) ? options : undefined;
}

/** One definition serves the hosts that run the same command in their own formats. */
function addOrJoin(typed: TypedHook[], hook: TypedHook): void {
  const twin = typed.find(
    (other) =>
      !other.speaks &&
      !other.hosts.some((host) => hook.hosts.includes(host)) &&
      ["event", "command", "timeout"].every((key) => other[key] === hook[key]),
  );
  if (twin) Object.assign(twin, hook, { hosts: [...twin.hosts, ...hook.hosts] });
  else typed.push(hook);
}

/** Says what became of the hosts that had no hooks. */
function reportOthers(draft: Draft, others: readonly Host[], typed: readonly TypedHook[]): void {
  const { readings } = draft.original;
  for (const { name, title, box } of others) {
    if (!readings.some(({ host }) => host === name) || !typed.some(({ hosts }) => hosts.includes(name))) continue;
    const message = `The original's layout for ${title} has no hooks. Its box now has those that it can run.`;
    const fix = `If that was on purpose, give each hook a list of hosts without "${name}".`;
    draft.diagnostics.push(note("import-adapted", message, fix, { file: "hooks", boxes: [box] }));
  }
}

/** A host that has hooks keeps them. The other hosts get those for which there is a bridge. */
export function importHooks(draft: Draft): void {
  const { older } = draft.original;
  const readings = draft.original.readings.filter(({ hooks }) => hooks.length > 0);
  const owners = [...readings.map(({ host }) => host), ...(older?.hooks ? [ownerOf(older.box)] : [])];
  const others = draft.layouts
    .map((box) => BUILT_IN_HOSTS.host(ownerOf(box)))
    .filter(({ name, box }) => !owners.includes(name) && !draft.twinHas(box, "hooks"));
  const typed: TypedHook[] = [];
  const files: string[] = [];
  for (const reading of readings) {
    const own = allTyped(draft, reading);
    if (!own) files.push(addNative(draft, reading));
    for (const [index, hook] of reading.hooks.entries()) {
      const [exact, bridged] = [own?.[index], bridgedHook(draft, reading, hook, others)];
      if (bridged) typed.push({ ...bridged, ...exact, hosts: [...(exact?.hosts ?? []), ...bridged.hosts] });
      else if (exact) addOrJoin(typed, exact);
    }
  }
  files.unshift(...typed.map((hook) => addTyped(draft, hook)));
  if (older?.hooks) {
    const { path } = importerOf(older.box).hooksFile(ownerOf(older.box));
    draft.ship([older.box], path, decodeText(older.hooks.data, older.hooks.path));
    files.push(`native/${older.box}/${path}`);
  }
  reportOthers(draft, others, typed);
  if (!files.length || !others.length || readings.some(({ layout }) => importerOf(layout).asScript)) return;

  const titles = [...new Set(owners.map((name) => BUILT_IN_HOSTS.host(name).title))].join(" and ");
  const message = `The hooks will run only in ${titles}, since other hosts send other payloads.`;
  const fix = "To run a hook in every host, rewrite it as defineHook({ event, run }).";
  const boxes = others.map(({ box }) => box);
  draft.diagnostics.push(warning("import-scoped", message, fix, { file: files[0], boxes }));
}
