import * as z from "zod/mini";
import { argumentNames, hostOptions, perHostSet, prose } from "../load/option-schemas";
import type { PartLoader } from "./part-kind";
import { findProse, loadProse } from "./prose";

const commandOptions = perHostSet((hosts) =>
  z.strictObject({ ...prose, ...hostOptions(hosts, "command"), arguments: argumentNames }),
);

export const commands: PartLoader<"command"> = {
  folder: "commands",
  find: findProse,
  async load(loading, source) {
    const loaded = await loadProse(loading, source, commandOptions(loading.hosts));
    return loaded && { kind: "command", ...loaded.part };
  },
};
