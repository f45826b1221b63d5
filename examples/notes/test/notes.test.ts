import { allHosts, testPlugin } from "hostpack/testing";
import { describe, expect, test } from "vitest";
import showNotes from "../hooks/show-notes";
import forget from "../tools/forget";
import recall from "../tools/recall";
import remember from "../tools/remember";

describe.each(allHosts)("as %s", (host) => {
  test("notes outlast the session, open the next one, and can be found and forgotten", async () => {
    const plugin = await testPlugin(host, { settings: { notesAtStart: 1, maxNotes: 2 } });
    const { output: port } = await plugin.call(remember, { text: "The API is on port 8123.", pinned: true });
    const { output: tests } = await plugin.call(remember, { text: "API tests need Docker." });
    await expect(plugin.call(remember, { text: "A third." })).rejects.toThrow("no room for more");
    await plugin.restart();

    const { context } = await plugin.fire(showNotes);
    expect(context).toContain(`- ${port.id}: "The API is on port 8123."\n1 more`);
    expect((await plugin.call(recall, { query: "docker api" })).output.notes).toEqual([tests, port]);
    expect((await plugin.call(recall, { query: "docker" })).output.notes).toEqual([tests]);

    await plugin.call(forget, { id: port.id });
    await expect(plugin.call(forget, { id: port.id })).rejects.toThrow("No note has the id");
    expect((await plugin.call(recall)).output.notes).toEqual([tests]);
    expect(plugin.readFiles()).toEqual({});
  });
});

test("saving a note twice makes one note, and an empty one is refused", async () => {
  const { call } = await testPlugin("claude", { settings: { maxNotes: 1 } });
  await call(remember, { text: "Use pnpm." });
  await call(remember, { text: " Use pnpm. ", pinned: true });
  expect((await call(recall)).output.notes).toMatchObject([{ text: "Use pnpm.", pinned: true }]);
  await expect(call(remember, { text: " " })).rejects.toThrow("text");
});
