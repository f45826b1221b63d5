import * as z from "zod/mini";
import { hostOptions, perHostSet, prose, selectors } from "../load/option-schemas";
import type { PartLoader } from "./part-kind";
import { findProse, loadProse } from "./prose";

const agentOptions = perHostSet((hosts) =>
  z.strictObject({ ...prose, ...hostOptions(hosts, "agent"), tools: z.optional(selectors) }),
);

export const agents: PartLoader<"agent"> = {
  folder: "agents",
  find: findProse,
  async load(loading, source) {
    const loaded = await loadProse(loading, source, agentOptions(loading.hosts));
    return loaded && { kind: "agent", ...loaded.part, tools: loaded.options.tools };
  },
};
