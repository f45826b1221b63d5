import type { Part } from "@hostpack/core";
import { originOf } from "@hostpack/core";
import { PluginTestError } from "./errors";
import { filesInStack } from "./stack";

/** The extension is left out, since a test may import a part that was compiled to another folder. */
function stem(file: string): string {
  return `/${file.replaceAll("\\", "/").replace(/^(\.\.\/)+|\.[^./]+$/g, "")}`;
}

/** Finds a part by its name, or by the file that defined it. */
export function findPart<P extends Part>(kind: string, parts: readonly P[], given: string | object): P {
  const files = typeof given === "string" ? [] : filesInStack(originOf(Object(given))).map(stem);
  const inFile = files
    .map((file) => parts.filter((part) => file.endsWith(stem(part.file))))
    .find(({ length }) => length);
  // The parts of a record share a file, and the value does not know its key.
  const alike = inFile?.filter((part) => inFile.length === 1 || Object(part).description === Object(given).description);
  const found = parts.find(({ name }) => name === given) ?? (alike?.length === 1 ? alike[0] : undefined);
  if (found) return found;
  const names = `The plugin's ${kind}s: ${parts.map(({ name }) => name).join(", ") || "none"}.`;
  throw new PluginTestError(
    typeof given === "string"
      ? `There is no ${kind} "${given}". ${names}`
      : `This value ${inFile ? "is one of several in its file" : `was not defined in one of the plugin's ${kind} files`}. Pass the ${kind}'s name instead. ${names}`,
  );
}
