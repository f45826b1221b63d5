import { defineConfig } from "vitest/config";

// Generous, since tests start real processes on shared machines. Speed is the benchmark's business.
const timeouts = { testTimeout: 180_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["packages/*/test/**/*.test.ts", "tests/**/*.test.ts", "examples/*/test/**/*.test.ts"],
          exclude: ["**/node_modules/**", "**/fixtures/**", "**/*.host.test.ts", "**/*.browser.test.ts"],
          ...timeouts,
        },
      },
      {
        test: {
          name: "hosts",
          include: [
            "packages/*/test/**/*.host.test.ts",
            "tests/**/*.host.test.ts",
            "examples/*/test/**/*.host.test.ts",
          ],
          exclude: ["**/node_modules/**"],
          globalSetup: ["tests/support/install-hosts.ts"],
          ...timeouts,
        },
      },
      // Only on request, since `npm test` needs nothing but Node and npm.
      ...(process.env.HOSTPACK_TEST_BROWSER
        ? [{ test: { name: "browser", include: ["tests/**/*.browser.test.ts"], ...timeouts } }]
        : []),
    ],
  },
});
