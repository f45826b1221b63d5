import { type Diagnostic, isScopedTo, warning } from "@hostpack/core";
import type { LoadedBox, PackedBox } from "@hostpack/host-kit";
import type { LoadedPlugin } from "../load/load-plugin";

/** Warns of each hook that may give context, and holds a text that its host would cut. */
export function checkContextCaps({ programs }: LoadedPlugin, { plugin }: PackedBox, box: LoadedBox): Diagnostic[] {
  return box.readers.flatMap((host) =>
    plugin.hooks.flatMap((hook) => {
      const [text, cap] = [programs.get(hook.file)?.longestText, host.maxContextLength?.(hook.event)];
      if (!text || !cap || text.length <= cap || !hook.results.includes("context") || !isScopedTo(host.name, hook))
        return [];
      const [has, most] = [text.length, cap].map((count) => count.toLocaleString("en-US"));
      const message = `The hook ${hook.name} holds a text of ${has} characters from ${text.file}, and ${host.title} cuts its context above ${most}.`;
      const fix = "If the hook gives that text as context, shorten it or move the detail into a skill.";
      return [warning("text-cut", message, fix, { file: hook.file, boxes: [box.name] })];
    }),
  );
}
