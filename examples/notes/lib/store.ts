import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, ToolError } from "hostpack";

export interface Note {
  id: string;
  text: string;
  pinned: boolean;
  /** An ISO time. */
  saved: string;
}

function digest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}

/** A note's id comes from its text, so saving it twice makes one note. */
export function idOf(text: string): string {
  return digest(text, 8);
}

/** One project's notes. Each is a file of its own, so that two sessions never overwrite each other's. */
export class Notebook {
  private readonly folder: string;

  constructor({ dataDir, projectDir }: Context) {
    if (!projectDir) throw new ToolError("The host did not say which project is open.");
    this.folder = join(dataDir, "projects", digest(realpathSync(projectDir), 16));
    mkdirSync(this.folder, { recursive: true });
  }

  /** Pinned notes first, then the newest. */
  list(): Note[] {
    const notes = readdirSync(this.folder).flatMap((name) => this.read(name) ?? []);
    return notes.sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.saved.localeCompare(a.saved));
  }

  save(text: string, pinned: boolean): Note {
    const note = { id: idOf(text), text, pinned, saved: new Date().toISOString() };
    // Renamed into place, so that no reader sees half a note.
    const draft = join(this.folder, `${randomUUID()}.tmp`);
    writeFileSync(draft, JSON.stringify(note));
    renameSync(draft, join(this.folder, `${note.id}.json`));
    return note;
  }

  remove(id: string): Note | undefined {
    const note = this.list().find((each) => each.id === id);
    if (note) rmSync(join(this.folder, `${note.id}.json`), { force: true });
    return note;
  }

  /** A damaged file is left on disk, and costs only its own note. */
  private read(name: string): Note | undefined {
    if (!name.endsWith(".json")) return undefined;
    try {
      const { text, pinned, saved } = JSON.parse(readFileSync(join(this.folder, name), "utf8"));
      if (typeof text !== "string") return undefined;
      return { id: name.slice(0, -".json".length), text, pinned: pinned === true, saved: String(saved) };
    } catch {
      return undefined;
    }
  }
}
