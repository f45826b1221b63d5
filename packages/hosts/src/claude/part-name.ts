import type { Plugin, Reference } from "@hostpack/core";
import { blockName } from "@hostpack/host-kit";

/** A skill, agent or command as Claude Code 2.1.358 lists it. */
export function claudePartName(plugin: Plugin, { to, name }: Reference): string {
  const steps = name.split("/");
  const own = to === "agent" ? blockName(plugin, "claude", to, name) : undefined;
  return `${plugin.name}:${(own ? steps.with(-1, own) : steps).join(":")}`;
}
