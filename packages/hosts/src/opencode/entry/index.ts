// What OpenCode imports. If this threw, OpenCode would go on without the guards, so it does no work until it is called.
import { entryBox } from "@hostpack/host-kit/runtime";
import type { BoxContents } from "../layout";
import { type PluginInput, serveVersion1 } from "./version-1";
import { serveVersion2 } from "./version-2";
import type { Context } from "./version-2-types";

const box = entryBox<BoxContents>();

export default {
  id: box.plugin,
  server: async (input: PluginInput): Promise<object> => serveVersion1(box, input),
  // Version 1 may call this too, with a preview of the API that has no hooks.
  setup: async (context: Context): Promise<unknown> => (context.session ? serveVersion2(box, context) : undefined),
};
