import { fileURLToPath } from "node:url";

/** The files of a V8 stack trace, innermost first. */
export function filesInStack(stack = ""): string[] {
  return stack.split("\n").flatMap((line) => {
    const location = /^\s+at (?:async )?(?:[^/\\]*? \()?((?:file:|[A-Za-z]:)?[/\\].*?):\d+:\d+\)?$/.exec(line)?.[1];
    if (!location) return [];
    return [location.startsWith("file:") ? fileURLToPath(location) : location];
  });
}
