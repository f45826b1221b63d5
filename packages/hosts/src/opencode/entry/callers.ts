import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CALLERS_VARIABLE, UNNAMED_CALLER } from "../layout";
import { type Box, dataFolder } from "./contents";

/** Leaves the id of the user's session in a file, where the plugin's server finds it for each call. */
export class Callers {
  readonly environment: Record<string, string>;
  private readonly folder: string;
  private readonly written = new Map<string, string>();
  /** The calls that count on the note for an unnamed caller, each with its own session. */
  private readonly underWay = new Map<string, string>();
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly box: Box) {
    this.folder = join(dataFolder(box), "callers", randomUUID());
    this.environment = box.data.toolsNeedSession ? { [CALLERS_VARIABLE]: this.folder } : {};
  }

  areNeededBy(tool: string): boolean {
    const { toolsNeedSession, server } = this.box.data;
    return toolsNeedSession && !!server?.tools.includes(tool);
  }

  /** 2.2.5 names a call's own session, which may be a subagent's. */
  note(caller: string, rootId: string): void {
    if (this.written.get(caller) === rootId) return;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.folder, caller), rootId);
    this.written.set(caller, rootId);
  }

  /** 1.19.5 names none, and has one server for all sessions. So a call waits for those of another session to end. */
  async enter(callId: string, { id, rootId }: { id: string; rootId: string }): Promise<void> {
    while (this.underWay.size && this.written.get(UNNAMED_CALLER) !== rootId)
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.note(UNNAMED_CALLER, rootId);
    this.underWay.set(callId, id);
  }

  /** Takes the id of a call, or of a session for all its calls. */
  leave(id: string): void {
    for (const [callId, sessionId] of this.underWay)
      if (id === callId || id === sessionId) this.underWay.delete(callId);
    for (const wake of this.waiting.splice(0)) wake();
  }

  clear(): void {
    if (this.written.size) rmSync(this.folder, { recursive: true, force: true });
    this.written.clear();
  }
}
