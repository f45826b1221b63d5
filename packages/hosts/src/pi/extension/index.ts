import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { entryBox } from "@hostpack/host-kit/runtime";
import type { ExtensionData } from "../layout";
import type { Pi } from "./api";
import { connectHooks } from "./hooks";
import { registerServers } from "./servers";

// This runs in Pi's own process, and holds none of the author's code. Pi 1.10.0 does not start if it throws.

export default function extension(pi: Pi): void {
  const box = entryBox<ExtensionData>();
  const { hasBins, hasServers, instructions, rules } = box.data;
  // Pi's standalone build is Bun, which runs a script only when it is told to.
  const asRuntime: Record<string, string> = process.versions.bun ? { BUN_BE_BUN: "1" } : {};
  if (hasServers) pi.on("session_start", (_event, context) => registerServers(pi, context, box, asRuntime));
  if (box.hooks.length) connectHooks(pi, box, asRuntime);
  if (hasBins) {
    // Last, so that a bin takes the place of none of the user's programs.
    const folders = new Set([...(process.env.PATH?.split(delimiter) ?? []), join(box.root, "bin")]);
    process.env.PATH = [...folders].join(delimiter);
  }
  pi.on("before_agent_start", ({ systemPromptOptions: { sections } }) => {
    const suffix = box.plugin.toLowerCase().replace(/[^\w-]/g, "_");
    if (instructions) sections[`plugin_${suffix}`] = instructions;
    const texts = rules.map((file) => readFileSync(join(box.root, file), "utf8").trim());
    if (texts.length) sections[`rules_${suffix}`] = texts.join("\n\n");
  });
}
