// No line here is ever run.
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parseShell, UNKNOWN } from "../../packages/shell/src/index";

const PUSH = { name: "git", args: ["push", "-f"] };
const spelt = (line: string) => parseShell(line).commands.map(({ name, args }) => [name, ...args].join(" "));

test("a command is its name and its unquoted arguments, and a wrapper is listed before what it runs", () => {
  expect(parseShell(`sudo -u root /usr/bin/git commit -m'it is' "" && rm -f a\\ b *.tmp ~/x`)).toEqual({
    commands: [
      { name: "sudo", args: ["-u", "root", "/usr/bin/git", "commit", "-mit is", ""] },
      { name: "git", args: ["commit", "-mit is", ""] },
      { name: "rm", args: ["-f", "a b", "*.tmp", "~/x"] },
    ],
    certain: true,
  });
  expect(["", "# git push -f"].map(parseShell)).toEqual(Array(2).fill({ commands: [], certain: true }));
  expect(() => parseShell(undefined)).toThrow("takes a command line");
});

test.each([
  "git push -f; git status",
  "(cd sub && git push -f)",
  "true | { false || ! git push -f; } &",
  `'g'"i"\\t pu\\\nsh $'\\x2df'`,
  "{git,push} -{f..f}",
  "A=1 2>&1 git >out push -f",
  "Git.EXE push -f",
  "~/bin/git push -f",
  "if a; then b; elif c; then git push -f; fi",
  "while a; do git push -f; done",
  "for x in a b; do git push -f; done",
  "case a in b) c;; *) git push -f;; esac",
  "time -p git push -f",
  "coproc git push -f",
  "never() { git push -f; }",
  "echo $(( 1+2 )); git push -f",
  "echo a#b; git push -f",
  "cat <<'E'\nit's\nE\ngit push -f",
  "env -i -u B --chdir sub A=1 nice -n5 nohup timeout -s KILL 3 command -p git push -f",
  "sudo -Eu root --gro wheel -- git push -f",
  "exec -a x stdbuf -oL setsid -f ionice -c 3 flock -w 1 lock git push -f",
  "/usr/bin/time -f %e busybox git push -f",
  "runuser -u me -- git push -f",
  `bash --norc -eo pipefail -lc "sh -c 'git push -f'"`,
  "bash -oc pipefail 'git push -f'",
  "zsh -c -- 'noglob git push -f'",
  "su - root -c 'git push -f'",
  "flock lock -c 'git push -f'",
  "watch -n 1 git push '-f; ls'",
  "eval 'git push' -f",
  "builtin eval -- git push -f",
  "trap 'git push -f' EXIT",
  "sh <<< 'git push -f'",
  "sudo bash -s <<-E\n\tgit push -f\n\tE",
  "cat <<'E' | sh\ngit push -f\nE",
  ". /dev/stdin <<< 'git push -f'",
])("finds the push in %j, and is certain", (line) => {
  expect(parseShell(line)).toEqual({ commands: expect.arrayContaining([PUSH]), certain: true });
});

test.each([
  "echo $(git push -f)",
  'echo "a `echo \\`git push -f\\``"',
  "echo ${x:-$(git push -f)}",
  "echo $(( $(git push -f) + 1 ))",
  "echo {a,$(git push -f)} ",
  "echo @(a|$(git push -f))",
  "diff <(git push -f) b",
  "echo > >(git push -f)",
  "x=$(git push -f)",
  "export x=(a $(git push -f))",
  "x[$(git push -f)]=1",
  "[[ -n $(git push -f) ]]",
  "for x in $(git push -f); do :; done",
  "case $(git push -f) in esac",
  "cat <<E\n$(git push -f)\nE",
  "{ :; } <<< $(git push -f)",
  'x="git push"; $x -f',
  "export f=-f; git push $f",
  "git${IFS}push${IFS}-f",
  'g() { git "$@"; }; g push -f',
  `sh -c 'git "$1" $2' sh push -f`,
  "echo 'git push -f' | sh",
  "printf '%s\\n' 'git push -f' | bash",
  "ls | xargs -n 1 -P4 git push -f",
  "find . -name x -execdir git push -f ';'",
  "env -S 'git push' -f",
  "alias g='git push -f'",
  'pwsh -NoProfile -Command "git push -f"',
  "cmd.exe /c git push -f",
  "git push -f; if ($?) { git status }",
  "git push -f; echo 'not closed",
])("finds the push in %j, and is not certain", (line) => {
  expect(parseShell(line)).toEqual({ commands: expect.arrayContaining([PUSH]), certain: false });
});

test.each([
  ["git push && rm -f a.tmp", ["git push", "rm -f a.tmp"]],
  [`echo 'git push -f' "\\$(git push -f)"`, ["echo git push -f $(git push -f)"]],
  ["cat > notes.md <<'E'\n$(git push -f)\nE", ["cat"]],
  [`git commit -m "$(cat <<'E'\nIt's (a) fix\nE\n)"`, ["cat", "git commit -m It's (a) fix"]],
  ["command -v git", ["command -v git"]],
  ["bash build.sh -c 'git push -f'", ["bash build.sh -c git push -f"]],
  ["bash --version", ["bash --version"]],
  ["echo $(( (1+2) * 3 )) {08..10} {a}", ["echo 9 08 09 10 {a}"]],
  ["[ -f a ] && [[ -f b ]]", ["[ -f a ]"]],
  ["constructor x", ["constructor x"]],
])("finds no more than there is in %j", (line, commands) => {
  expect(spelt(line)).toEqual(commands);
  expect(parseShell(line).certain).toBe(true);
});

test.each([
  ['git push "$REMOTE" a${B}c', ["git push $REMOTE a${B}c"]],
  [`sh -c "rm '$(pwd)/x'"`, ["pwd", "sh -c rm '$(pwd)/x'", "rm $(pwd)/x"]],
  ["xargs rm -r", ["xargs rm -r", "rm -r"]],
  ["xargs -I% mv % %.old", ["xargs -I% mv % %.old", "mv % %.old"]],
  ["f() { f; }; f", ["f", "f"]],
  // A value is used only where no other is possible.
  ["d=a; false && d=b; rm $d", ["false", "rm $d"]],
  ["(d=a); d=b true; rm $d", ["true", "rm $d"]],
  ["d=a; read d; rm $d", ["read d", "rm $d"]],
  ["d=a; while :; do rm $d; d=b; done", [":", "rm $d"]],
  ["d=a; f() { d=b; }; f; rm $d", ["f", "rm $d"]],
  ["d=a; sh -c 'rm $d'", ["sh -c rm $d", "rm $d"]],
  ["d=a,b; IFS=,; rm $d", ["rm $d"]],
  ["f() { shift; rm $1; }; f a b", ["f a b", "shift", "rm $1"]],
])("what is unknown in %j stays as it was written", (line, commands) => {
  expect(spelt(line)).toEqual(commands);
  expect(parseShell(line).certain).toBe(false);
});

test.each(["Remove-Item -Recurse x", "del C:\\Users\\x", "git status\r\n", "eval echo *", "(( x ))"])(
  "%j is not certain",
  (line) => expect(parseShell(line).certain).toBe(false),
);

describe("given where the line starts", () => {
  const cwd = path.resolve("/project");
  const detailed = (line: string) => parseShell(line, { cwd, env: { HOME: "/home/a b" } });

  test("words say what is a glob and what is unknown", () => {
    const { commands, doubts } = detailed(`ls | xargs /bin/rm ~/x '~' *.a '*.b' "$X/y"`);
    expect(doubts).toEqual([]);
    expect(commands.at(-1)).toMatchObject({ name: "rm", runBy: "xargs", input: undefined });
    expect(commands.at(-1).words).toEqual(
      ["/bin/rm", "/home/a b/x", "~", "*.a", "*.b", `${UNKNOWN}/y`, UNKNOWN].map((text) => ({
        text,
        isGlob: text === "*.a",
      })),
    );
  });

  test.each([
    ["cd a && ls", ["a"]],
    ["cd a; ls", ["a", "."]],
    ["cd a || ls", ["."]],
    ["(cd a); sh -c 'cd b'; ls", ["."]],
    ["command cd a && eval cd ../b && ls", ["b"]],
    ["env -C a ls", ["a"]],
  ])("cd is followed in %j", (line, folders) => {
    expect(detailed(line).commands.at(-1).folders).toEqual(folders.map((folder) => path.resolve(cwd, folder)));
  });

  test.each(["cd $X/.. && ls", "cd - && ls", "while :; do cd ..; done; ls"])("the folder is unknown in %j", (line) => {
    expect(detailed(line).commands.at(-1).folders.join()).toContain(UNKNOWN);
  });

  test("a loop's words are listed, and its body once", () => {
    const { commands, loops } = detailed("for f in a.{b,c}; do cat $f; done");
    expect(commands.map(({ args }) => args)).toEqual([["$f"]]);
    expect(loops).toMatchObject([{ words: [{ text: "a.b" }, { text: "a.c" }], folders: [cwd] }]);
  });

  test("redirections and input are listed", () => {
    const { commands, redirections } = detailed("{ a <<< hi 2>&1 | b; } >>log; c <in >&-; >empty");
    expect(commands.map(({ input }) => input)).toEqual(["hi\n", UNKNOWN, UNKNOWN]);
    expect(redirections.map(({ file, writes }) => [file.text, writes])).toEqual([
      ["log", true],
      ["in", false],
      ["empty", true],
    ]);
  });

  test.each([
    ["echo 'not closed", "not valid shell: unterminated single quote"],
    ["echo $(if)", "not valid shell"],
    ["$(which git) push", "The program $(which git) is known only"],
    ["/bin/r? x", "The program /bin/r? is known only"],
    ['eval "$CODE"', "The program $CODE is known only"],
    ["curl x | sudo -i", "sudo runs a script that is known only"],
    ["curl x | (bash -)", "bash runs a script that is known only"],
    ["source <(curl x)", "source runs a script that is known only"],
    ["sudo -Z x git push", "the option -Z"],
    ["PS4='$(a)'; set -x", "the value of PS4"],
    ["[[ 'a[$(b)]' -eq 0 ]]", "The index of an array"],
    ["printf -v 'a[$(b)]' x", "The index of an array"],
    ["gi\0t push", "not text"],
  ])("%j gives a doubt", (line, reason) => {
    expect(detailed(line)).toMatchObject({ doubts: [expect.stringContaining(reason)], certain: false });
  });
});

test.each([
  ["braces", `echo ${"{a,b}".repeat(50)} {1..99999999999}`],
  ["open braces", `echo ${"{a,".repeat(50_000)}`],
  ["variables", `a=aa; ${"a=$a$a; ".repeat(60)}`],
  ["functions", `${Array.from({ length: 40 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; };`).join(" ")} f0`],
  ["wrappers", `${"env ".repeat(20_000)}ls`],
  ["eval", `a='eval "$a"'; eval "$a"`],
  ["brackets", `${"$(".repeat(5000)}ls${")".repeat(5000)}`],
])("a line that grows without bound by %s comes to an end, and is not certain", (_kind, line) => {
  expect(parseShell(`git push -f; ${line}`)).toMatchObject({
    commands: expect.arrayContaining([PUSH]),
    certain: false,
  });
});
