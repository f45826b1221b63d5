import { expect, test } from "vitest";
import { standard } from "../../check/boxes";
import { overflow, texts } from "../../inspect/overflow";

test("skills that overflow the listing are only named", async () => {
  const { use, listed, lost, received, sent } = await overflow("copilot", standard, { count: 20 });
  expect(texts(listed)).toEqual(sent);
  expect(received).toContain(texts(lost).join(", "));
  expect(use.losesDescription).toEqual(lost.map(({ id }) => id));
});
