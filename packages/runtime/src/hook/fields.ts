import type { DecodedEvent, FileChange, HookFacts, ReadField, Running } from "@hostpack/core";

export function readField<T>(running: Running, facts: HookFacts, field: ReadField, event: DecodedEvent): T {
  const file = facts.readers?.[field];
  if (!file) throw new Error(`it read ${field}, for which its box has no reader in ${running.host}`);
  return require(`${running.root}/${file}`)(event);
}

/** `changes` is read on first use and is not enumerable, so an edit that cannot be read fails only a hook that asks. */
export function addReadFields(running: Running, facts: HookFacts, event: DecodedEvent): void {
  let changes: FileChange[] | undefined;
  const get = (): FileChange[] => {
    changes ??= readField<FileChange[]>(running, facts, "changes", event);
    if (!changes.length) throw new Error("its input has no valid edit");
    return changes;
  };
  if (event.tool?.kind === "edit") Object.defineProperty(event.tool, "changes", { get });
  if (facts.readers?.lastMessage) event.lastMessage ??= readField(running, facts, "lastMessage", event);
}
