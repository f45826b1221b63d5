import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

/** The tests whose names end so. */
function tier(name: string, ending: string, more: TestProjectInlineConfiguration["test"] = {}) {
  const include = [`tests/**/*${ending}`, `examples/*/test/**/*${ending}`];
  const exclude = ["**/node_modules/**", "**/fixtures/**", ...(more.exclude ?? [])];
  // Generous, since tests start real processes on shared machines. Speed is the benchmark's business.
  return { test: { name, include, testTimeout: 180_000, hookTimeout: 600_000, ...more, exclude } };
}

// With this variable Node 20 reads every certificate as it starts, which more than doubles the time of a short process.
const offline = { env: { NODE_EXTRA_CA_CERTS: "" } };

export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: "100%",
    projects: [
      tier("unit", ".test.ts", { ...offline, exclude: ["**/*.{host,package,browser}.test.ts"] }),
      tier("hosts", ".host.test.ts", { ...offline, globalSetup: ["tests/support/install-hosts.ts"] }),
      tier("package", ".package.test.ts"),
      tier("browser", ".browser.test.ts", offline),
    ],
  },
});
