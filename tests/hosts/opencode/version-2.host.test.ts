// The shared tests run OpenCode 1. This runs those about hooks once more, in OpenCode 2.
import { describe, vi } from "vitest";

vi.stubEnv("HOSTPACK_OPENCODE_BIN", process.env.HOSTPACK_OPENCODE2_BIN);

vi.mock("../../support/hosts", async (original) => {
  const hosts = await original<typeof import("../../support/hosts")>();
  const { profile, version2 } = await import("./profile");
  /** The cells whose text says that version 2 differs. */
  const differing = ({ event, result, kind }) => {
    if (event === "PreToolUse" && result === "ask") return "native";
    return event === "PermissionRequest" && kind === "other" ? "unsupported" : undefined;
  };
  return {
    ...hosts,
    DRIVEN_HOSTS: ["opencode"],
    profileOf: () => ({ ...profile, ...version2 }),
    supportOf: (host, cell) => differing(cell) ?? hosts.supportOf(host, cell),
  };
});

describe("version 2: grid", () => import("../../hooks/grid.host.test"));
describe("version 2: fail closed", () => import("../../hooks/fail-closed.host.test"));
describe("version 2: fields", () => import("../../hooks/fields.host.test"));
describe("version 2: background", () => import("../../hooks/background.host.test"));
describe("version 2: speaks", () => import("../../hooks/speaks.host.test"));
