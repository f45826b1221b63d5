import { type FeatureUse, formName } from "./features";
import { bundleShipped, type ShippedName } from "./shipped-sources";

const bundles = new Map<string, Promise<string>>();

/** The published package swaps this module for one that reads prebuilt files: see its tsup.config.ts. */
export function shipped(name: ShippedName, use: FeatureUse = {}): Promise<string> {
  const form = formName(name, use);
  const bundle = bundles.get(form) ?? bundleShipped(name, use);
  bundles.set(form, bundle);
  return bundle;
}
