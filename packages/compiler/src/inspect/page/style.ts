export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #171b23; --soft: #586174; --line: #e1e4ea;
  --well: #eef0f4; --own: #b9c0cc; --skills: #4f5bd5; --agents: #0b7c85; --tools: #9a3fc0; --rules: #a85a00;
  --good: #17803d; --warn: #8f5200; --warn-bg: #fdf0d5; --bad: #b3261e; --bad-bg: #fde7e5; }
@media (prefers-color-scheme: dark) { :root { --page: #0f1218; --card: #181c25; --ink: #e8ebf1; --soft: #9ba4b6;
  --line: #2a303d; --well: #242a36; --own: #4b5467; --skills: #929cff; --agents: #45c8d0; --tools: #d495f0;
  --rules: #f0ad5c; --good: #55cf85; --warn: #f2bd62; --warn-bg: #392c12; --bad: #ff958c; --bad-bg: #42201e; } }
* { box-sizing: border-box; margin: 0; }
body { background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Inter, Roboto, "Helvetica Neue", Arial, sans-serif; }
code, pre { font: 12.5px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
pre { background: var(--well); border-radius: 6px; padding: 8px 10px; margin: 6px 0; white-space: pre-wrap;
  max-height: 26rem; overflow: auto; }
i { font-style: normal; color: var(--soft); }
main { max-width: 1160px; margin: auto; padding: 36px 28px 28px; }
.brand { color: var(--skills); font-size: 12px; font-weight: 700; letter-spacing: .09em; text-transform: uppercase; }
h1 { font-size: 34px; line-height: 1.2; letter-spacing: -.02em; }
small { color: var(--soft); font-weight: 400; letter-spacing: 0; }
h1 small { font-size: 18px; }
.about { margin-top: 4px; max-width: 75ch; font-size: 16px; }
.tags { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 12px; }
.tags span { border: 1px solid var(--line); background: var(--card); border-radius: 99px; padding: 1px 11px; font-size: 13px; }
section { margin-top: 32px; }
h2 { font-size: 20px; letter-spacing: -.01em; }
h3 { font-size: 16px; }
.lead { color: var(--soft); margin: 0 0 12px; font-size: 14px; }
.note, .none, .legend, footer { color: var(--soft); font-size: 12.5px; }
footer { margin-top: 28px; }
.alert { background: var(--warn-bg); color: var(--warn); border-radius: 8px; padding: 8px 12px; margin: 12px 0; font-size: 14px; }
.cards { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 250px), 1fr)); }
.card, .facts, .grid, .matrix, .rows, .plugin { background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
.card { display: flex; flex-direction: column; gap: 6px; padding: 14px 16px; min-width: 0; }
.card dl { display: grid; grid-template-columns: 3.6em 1fr; gap: 3px 8px; font-size: 13.5px; }
dt { color: var(--soft); }
.kind { color: var(--soft); font-size: 10.5px; font-weight: 700; letter-spacing: .06em; text-transform: uppercase;
  margin-right: 4px; white-space: nowrap; }
.kind.skill, .kind.command { color: var(--skills); }
.kind.agent { color: var(--agents); }
.kind.tool, .kind.server { color: var(--tools); }
.kind.hook, .kind.inline-command { color: var(--rules); }
.chip { display: inline-block; background: var(--well); border-radius: 6px; padding: 0 7px; margin: 1px 0; font-size: 12.5px; }
.chip.warn { background: var(--warn-bg); color: var(--warn); }
.chip.bad { background: var(--bad-bg); color: var(--bad); }
summary { cursor: pointer; font-size: 13px; }
summary::marker, summary span { color: var(--soft); }
section > details:not(.plugin) { margin-top: 12px; }
.launch { margin-top: auto; padding-top: 4px; color: var(--soft); font-size: 12.5px; }
.launch summary { font-size: 12.5px; }
.launch pre { color: var(--ink); margin-top: 0; }
.rows { list-style: none; padding: 0; margin-top: 12px; }
.rows li { padding: 7px 16px; display: flex; flex-wrap: wrap; gap: 0 8px; align-items: baseline; }
.rows li + li { border-top: 1px solid var(--line); }
.rows code { white-space: pre-wrap; }
.rows .note { margin-left: auto; }
.facts { display: grid; gap: 8px 28px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 220px), 1fr));
  padding: 10px 16px; margin-top: 12px; font-size: 13px; }
.big { font-size: 30px; font-weight: 700; line-height: 1.1; letter-spacing: -.02em; }
.big span { color: var(--soft); font-size: 13px; font-weight: 400; letter-spacing: 0; }
.bar { display: flex; gap: 1px; height: 14px; flex: none; background: var(--well); border-radius: 5px; overflow: hidden; }
.bar.thin { height: 8px; margin: 3px 0; }
.bar b { min-width: 3px; }
.legend { display: flex; flex-wrap: wrap; gap: 0 12px; }
.legend b { display: inline-block; width: 8px; height: 8px; border-radius: 2px; margin-right: 5px; }
b.skills { background: var(--skills); } b.agents { background: var(--agents); } b.tools { background: var(--tools); }
b.rules { background: var(--rules); } b.own { background: var(--own); } b.excess { background: var(--bad); }
.budgets { flex: 1; display: grid; gap: 8px; align-content: start; border-block: 1px solid var(--line); padding: 10px 0; margin: 4px 0; }
.budget > p:first-child { display: flex; justify-content: space-between; gap: 8px; font-size: 13px; }
.budget strong { white-space: nowrap; }
.over { color: var(--bad); }
table { width: 100%; border-spacing: 0; text-align: left; }
.sizes { font-size: 12.5px; margin-top: 4px; font-variant-numeric: tabular-nums; }
.sizes th { color: var(--soft); font-weight: 400; }
.sizes tr > :not(:first-child) { text-align: right; white-space: nowrap; padding-left: 8px; vertical-align: top; }
.grid { table-layout: fixed; }
.grid th, .grid td { padding: 8px 14px; vertical-align: top; }
.grid thead th { font-size: 13px; }
.grid thead th:first-child { width: 19%; color: var(--soft); font-weight: 400; }
.grid tbody th { font-size: 14px; font-weight: 600; }
.grid tbody tr > * { border-top: 1px solid var(--line); }
.cell { position: relative; padding-left: 17px; line-height: 21px; }
.cell .note { line-height: 1.35; }
.mark { position: absolute; left: 0; top: 6px; width: 10px; height: 10px; border: 1.5px solid; border-radius: 50%; color: var(--soft); }
.native .mark { color: var(--good); background: currentColor; }
.emulated .mark { color: var(--warn); background: linear-gradient(90deg, currentColor 50%, transparent 0); }
.level { color: var(--soft); font-size: 12px; font-weight: 600; }
.emulated .level { color: var(--warn); }
.key { white-space: nowrap; margin-right: 8px; }
.key .mark, .matrix summary .mark { position: static; display: inline-block; }
.key .mark { margin-right: 5px; }
.matrix { --column: 6.6em; }
.matrix summary, .matrix .hosts { display: grid; grid-template-columns: 1fr repeat(var(--hosts), var(--column));
  align-items: center; padding: 8px 14px; font-size: 14px; }
.matrix .hosts { position: sticky; top: 0; z-index: 1; align-items: end; background: var(--card); border-radius: 12px 12px 0 0; }
.matrix .hosts b, .matrix summary > span { justify-self: center; }
.matrix .hosts > * { font-size: 13px; }
.matrix details { border-top: 1px solid var(--line); }
.matrix summary strong { font-weight: 600; }
.matrix summary strong::before { content: "+"; display: inline-block; width: 1.1em; color: var(--soft); }
.matrix [open] strong::before { content: "−"; }
.matrix dl { display: grid; grid-template-columns: 6.5em 1fr; gap: 6px 8px; padding: 0 14px 12px 30px; }
.matrix dt { font-size: 12.5px; line-height: 21px; }
.remark { margin-top: 3px; padding-left: 7px; border-left: 2px solid var(--line); }
.plugin { margin-top: 6px; }
.plugin > summary { display: grid; grid-template-columns: 1fr 1.2fr 1.2fr; gap: 2px 16px; padding: 9px 16px; align-items: baseline; }
.plugin > summary strong { font-size: 14px; }
.plugin > summary strong::before { content: "+"; display: inline-block; width: 1.1em; color: var(--soft); }
.plugin[open] > summary strong::before { content: "−"; }
.plugin > summary > .note { text-align: right; }
.plugin > summary .runs { color: var(--ink); }
.plugin[open] { background: var(--page); padding-bottom: 16px; }
.plugin > :not(summary) { margin: 16px 16px 0; }
.plugin h2 { font-size: 17px; }
@media (max-width: 960px) {
  .matrix { --column: 19px; }
  .matrix .hosts b { writing-mode: vertical-rl; rotate: 180deg; white-space: nowrap; }
  .matrix dl { grid-template-columns: 5.2em 1fr; padding-left: 14px; }
}
@media (max-width: 720px) {
  main { padding: 22px 14px; }
  h1 { font-size: 27px; }
  .grid, .grid tbody, .grid tr, .grid tbody th { display: block; }
  .grid thead { display: none; }
  .grid tbody tr { padding: 8px 0; }
  .grid tbody tr + tr { border-top: 1px solid var(--line); }
  .grid tbody tr > * { border: 0; padding: 3px 14px; }
  .grid td { display: grid; grid-template-columns: 6em 1fr; }
  .grid td::before { content: attr(data-host); color: var(--soft); font-size: 12.5px; line-height: 21px; }
  .plugin > summary { grid-template-columns: 1fr; }
  .plugin > summary > .note { text-align: left; }
  .plugin > :not(summary) { margin-inline: 8px; }
  .rows .note { margin-left: 0; flex-basis: 100%; }
}
@media print { * { print-color-adjust: exact; } .card, tr { break-inside: avoid; } }
`;
