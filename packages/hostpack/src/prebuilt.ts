import fs from "node:fs";
import { type FeatureUse, formName } from "@hostpack/compiler/features";
import type { ShippedName } from "@hostpack/compiler/shipped-sources";

const texts = new Map<string, string>();

/** Takes the place of the compiler's `shipped` in this package, whose build has bundled each of them already. */
export async function shipped(name: ShippedName, use: FeatureUse = {}): Promise<string> {
  const form = formName(name, use);
  const text = texts.get(form) ?? fs.readFileSync(new URL(`./shipped/${form}.js`, import.meta.url), "utf8");
  texts.set(form, text);
  return text;
}
