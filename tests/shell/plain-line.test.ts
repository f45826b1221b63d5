import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "../../packages/shell/src/index";
import { parsePlainLine } from "../../packages/shell/src/plain-line";

const words = [
  "cd",
  "sh",
  "cat",
  "env",
  "a",
  "1",
  "2",
  "-c",
  "A=1",
  "~/x",
  "*.ts",
  "'a b'",
  '"c\\|d"',
  '""',
  "if",
  "export",
  "time",
];
const marks = [
  " && ",
  "||",
  " | ",
  "; ",
  "\n",
  " > ",
  " 2>&1",
  " 2>",
  " >>",
  " <",
  ">",
  " >&",
  " <<",
  " &",
  "$",
  "\\",
  "#",
  "'",
  "!",
];
const line = fc
  .array(
    fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom(...words.flatMap((word) => [` ${word}`, ` ${word}`, word])) },
      fc.constantFrom(...marks.slice(0, 10)),
      fc.constantFrom(...marks),
    ),
    { minLength: 1, maxLength: 10 },
  )
  .map((each) => each.join(""));

test("a line that is read without the full parser gives what the full parser gives", () => {
  const plain = fc.sample(line, { seed: 12, numRuns: 8000 }).filter((each) => parsePlainLine(each));
  expect(plain.length).toBeGreaterThan(2000);
  const start = { cwd: "/project", env: { HOME: "/home/a" } };
  // A comment leaves the line to the full parser.
  expect(parsePlainLine("a\n#")).toBeUndefined();
  for (const each of plain) expect(parseShell(each, start), each).toEqual(parseShell(`${each}\n#`, start));
});
