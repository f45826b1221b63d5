import { type BoxName, type Diagnostic, figure, isToolEvent, warning } from "@hostpack/core";
import type { HookProgram, PackedBox } from "@hostpack/host-kit";
import type { LoadedPlugin } from "../load/load-plugin";

function checkEntry({ programs }: LoadedPlugin, { hooks, host }: HookProgram, box: BoxName): Diagnostic[] {
  const texts = hooks.flatMap(({ hook }) => {
    const text = programs.get(hook.file)?.longestText;
    return text && hook.results.includes("context") ? [{ hook, ...text }] : [];
  });
  const [first] = texts;
  const cap = first && host.maxContextLength?.(first.hook.event);
  if (!cap) return [];
  const report = (file: string, holding: string): Diagnostic => {
    const message = `${holding}, and ${host.title} cuts context above ${figure(cap)}.`;
    const fix = "If that text is given as context, shorten it or move the detail into a skill.";
    return warning("text-cut", message, fix, { file, boxes: [box] });
  };
  const over = texts
    .filter(({ length }) => length > cap)
    .map(({ hook, file, length }) =>
      report(hook.file, `The hook ${hook.name} holds a text of ${figure(length)} characters from ${file}`),
    );
  const total = texts.reduce((sum, { length }) => sum + length, 0);
  // Hooks on a tool event may each answer for other calls.
  if (over.length || total <= cap || isToolEvent(first.hook.event)) return over;
  const names = texts.map(({ hook }) => hook.name).join(", ");
  return [
    report(first.hook.file, `The hooks ${names} answer as one, with texts of ${figure(total)} characters in all`),
  ];
}

/** Warns of hooks that may give context, and hold text that their host would cut. */
export function checkContextCaps(loaded: LoadedPlugin, { hookPrograms }: PackedBox, box: BoxName): Diagnostic[] {
  return hookPrograms.flatMap((entry) => checkEntry(loaded, entry, box));
}
