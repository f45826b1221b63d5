import { expect, test } from "vitest";
import { codex } from "../../check/boxes";
import { overflow, texts } from "../../inspect/overflow";

test.each(["gpt-5.5", "gpt-6.3-astra"])("%s: skills that overflow the listing drop out", async (model) => {
  const { use, listed, lost, sent } = await overflow("codex", codex, { model, count: 130 });
  expect(texts(listed)).toEqual(sent);
  expect(Math.abs(use.dropsOut.length - lost.length)).toBeLessThanOrEqual(1);
});
