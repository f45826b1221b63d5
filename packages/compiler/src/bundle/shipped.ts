import { bundleShipped, type ShippedName } from "./shipped-sources";

const bundles = new Map<ShippedName, Promise<string>>();

/** The published package swaps this module for one that reads prebuilt files: see its tsup.config.ts. */
export function shipped(name: ShippedName): Promise<string> {
  const bundle = bundles.get(name) ?? bundleShipped(name);
  bundles.set(name, bundle);
  return bundle;
}
