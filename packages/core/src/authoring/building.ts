import type { Setting } from "./settings";

/** Present while the build evaluates the author's modules. */
export const building = globalThis as {
  __hostpackDeclare?(descriptors: Record<string, Setting>): void;
  __hostpackDeclareState?(definition: unknown): void;
  __hostpackDefine?(definition: { kind: string }): void;
};
