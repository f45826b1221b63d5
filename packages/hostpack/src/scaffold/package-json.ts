import { compareText, isObject } from "@hostpack/core";
import type { PackageManager } from "./package-manager";

export type Manifest = Record<string, unknown>;

const TOOLS = {
  "@changesets/cli": "^2.31.1",
  "@types/node": "^20.19.0",
  typescript: "^5.9.3",
  vitest: "^4.1.12",
  zod: "^4.6.7",
};

/** turbo finds no workspace without this pin, and the workflows install the pnpm that it names. */
const PNPM = "pnpm@12.30.1";

export const MEMBER_MANIFEST = { private: true, scripts: { test: "vitest run", typecheck: "tsc" } };

/** What a project's root package.json needs. `memberGlobs` makes it a workspace. */
export function rootManifest(tarball: string, manager: PackageManager, memberGlobs?: readonly string[]): Manifest {
  const pnpm = manager === "pnpm";
  const tools = { ...TOOLS, hostpack: `file:${tarball}`, ...(memberGlobs && pnpm && { turbo: "^2.11.14" }) };
  const inMembers = (script: string): string => (pnpm ? `turbo run ${script}` : `npm run ${script} --workspaces`);
  return {
    private: true,
    ...(pnpm && { packageManager: PNPM }),
    ...(memberGlobs && !pnpm && { workspaces: memberGlobs }),
    scripts: {
      build: "hostpack build",
      dev: "hostpack dev",
      check: "hostpack check --strict",
      ...(memberGlobs ? { test: inMembers("test"), typecheck: inMembers("typecheck") } : MEMBER_MANIFEST.scripts),
      changeset: "changeset",
      // npm's lockfile repeats each package's version.
      bump: pnpm ? "changeset version" : "changeset version && npm install --package-lock-only",
      release: "hostpack release",
    },
    devDependencies: Object.fromEntries(Object.entries(tools).sort(([a], [b]) => compareText(a, b))),
  };
}

/** Adds what `existing` lacks. Its own values stay, and a package in its `dependencies` is not listed again. */
export function mergeManifest(existing: Manifest, wanted: Manifest): Manifest {
  const merged = { ...existing };
  const dependencies = isObject(existing.dependencies) ? existing.dependencies : {};
  for (const [key, value] of Object.entries(wanted)) {
    const own = existing[key] ?? (isObject(value) ? {} : value);
    if (!isObject(own) || !isObject(value)) merged[key] = own;
    else {
      const isThere = (name: string): boolean => name in own || (key === "devDependencies" && name in dependencies);
      merged[key] = { ...own, ...Object.fromEntries(Object.entries(value).filter(([name]) => !isThere(name))) };
    }
  }
  return merged;
}
