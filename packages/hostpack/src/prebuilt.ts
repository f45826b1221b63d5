import fs from "node:fs";
import type { ShippedName } from "@hostpack/compiler/shipped-sources";

const texts = new Map<ShippedName, string>();

/** Takes the place of the compiler's `shipped` in this package, whose build has bundled each of them already. */
export async function shipped(name: ShippedName): Promise<string> {
  const text = texts.get(name) ?? fs.readFileSync(new URL(`./shipped/${name}.js`, import.meta.url), "utf8");
  texts.set(name, text);
  return text;
}
