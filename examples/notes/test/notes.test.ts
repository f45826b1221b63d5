import { allHosts, testPlugin } from "hostpack/testing";
import { describe, expect, test } from "vitest";
import showNotes from "../hooks/show-notes";
import forget from "../tools/forget";
import recall from "../tools/recall";
import remember from "../tools/remember";

describe.each(allHosts)("as %s", (host) => {
  test("notes outlast the session, open the next one, and can be found and forgotten", async () => {
    const plugin = await testPlugin(host, { settings: { notesAtStart: 1, maxNotes: 2 } });
    const project = plugin.projectDir;
    const { output: port } = await plugin.call(remember, { text: "The API is on port 8123.", pinned: true, project });
    const { output: tests } = await plugin.call(remember, { text: "API tests need Docker.", project });
    await expect(plugin.call(remember, { text: "A third.", project })).rejects.toThrow("no room for more");
    await plugin.restart();

    const { context } = await plugin.fire(showNotes);
    expect(context).toContain(`The project is ${project}\n`);
    expect(context).toContain(`- ${port.id}: "The API is on port 8123."\n1 more`);
    expect((await plugin.call(recall, { query: "docker api", project })).output.notes).toEqual([tests, port]);
    expect((await plugin.call(recall, { query: "docker", project })).output.notes).toEqual([tests]);
    expect((await plugin.call(recall, { project: plugin.home })).output.found).toBe(0);

    await plugin.call(forget, { id: port.id, project });
    await expect(plugin.call(forget, { id: port.id, project })).rejects.toThrow("No note has the id");
    expect((await plugin.call(recall, { project })).output.notes).toEqual([tests]);
    expect(plugin.readFiles()).toEqual({});
  });

  test("the project may be left out only where the host names it", async () => {
    const answer = (await testPlugin(host)).call(recall);
    if (host === "copilot") await expect(answer).rejects.toThrow("Call again with `project`");
    else expect((await answer).output).toEqual({ notes: [], found: 0 });
  });
});

test("saving a note twice makes one note, and an empty one is refused", async () => {
  const { call } = await testPlugin("claude", { settings: { maxNotes: 1 } });
  await call(remember, { text: "Use pnpm." });
  await call(remember, { text: " Use pnpm. ", pinned: true });
  expect((await call(recall)).output.notes).toMatchObject([{ text: "Use pnpm.", pinned: true }]);
  await expect(call(remember, { text: " " })).rejects.toThrow("text");
});
