import type { Part } from "@hostpack/core";
import { originOf } from "@hostpack/core";
import { PluginTestError } from "./errors";
import { filesInStack } from "./stack";

/** The extension is left out, since a test may import a part that was compiled to another folder. */
function stem(file: string): string {
  return `/${file.replaceAll("\\", "/").replace(/\.[^./]+$/, "")}`;
}

/** Finds a part by its name, or by the file that defined it. */
export function findPart<P extends Part>(kind: string, parts: readonly P[], given: string | object): P {
  const files = typeof given === "string" ? [] : filesInStack(originOf(Object(given))).map(stem);
  const found =
    parts.find(({ name }) => name === given) ??
    files.flatMap((file) => parts.filter((part) => file.endsWith(stem(part.file))))[0];
  if (found) return found;
  const names = `The plugin's ${kind}s: ${parts.map(({ name }) => name).join(", ") || "none"}.`;
  throw new PluginTestError(
    typeof given === "string"
      ? `There is no ${kind} "${given}". ${names}`
      : `This value was not defined in one of the plugin's ${kind} files. Pass the ${kind}'s name instead. ${names}`,
  );
}
