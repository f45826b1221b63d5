import { expect, test } from "vitest";
import { claude } from "../../check/boxes";
import { overflow, texts } from "../../inspect/overflow";

test.each([
  { model: "claude-opus-5-6", budget: 0, count: 36 },
  { model: "claude-haiku-4-5", budget: 1, count: 5 },
  { model: "claude-sonnet-4-5", budget: 1, count: 5 },
])("$model: skills that overflow the listing lose their descriptions", async (options) => {
  const { use, entries, lost, sent } = await overflow("claude", claude, options);
  expect(texts(entries)).toEqual(sent);
  expect(use.losesDescription).toEqual(lost.map(({ id }) => id));
});
