export const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif;
  color: light-dark(#1a1f29, #e4e8ee); background: light-dark(#f5f6f8, #0f1216);
  --line: light-dark(#e2e5ea, #2a303a); --muted: light-dark(#5d6675, #98a2b3); --accent: light-dark(#2757cf, #86abff) }
body { display: flex; gap: 2rem; max-width: 72rem; margin: auto; padding: 0 1rem 4rem }
nav { position: sticky; top: 0; align-self: start; display: grid; gap: .4rem; padding-top: 2rem; white-space: nowrap }
main { flex: 1; min-width: 0 }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
article { margin: 1rem 0; padding: 1rem 1.25rem; border: 1px solid var(--line); border-radius: 8px;
  background: light-dark(#fff, #171b21); overflow-x: auto }
h2 { margin-top: 2.5rem }
h3 { margin: 0; font-size: 1.05rem }
h3 a { color: inherit }
h3 b { padding: .15em .5em; border: 1px solid; border-radius: 4px; color: var(--accent); font-size: .75rem }
h4 { margin: .8rem 0 .3rem }
h4 span, small { font-weight: 400; color: var(--muted) }
p { margin: .5rem 0 }
code { font: .9em ui-monospace, Menlo, Consolas, monospace }
table { width: 100%; min-width: 34rem; border-collapse: collapse; table-layout: fixed; font-size: .93rem }
td { padding: .3rem .8rem .3rem 0; border-top: 1px solid var(--line); vertical-align: top; overflow-wrap: anywhere }
td:first-child { width: 32% }
td:nth-child(2) { width: 26%; color: var(--muted) }
@media (max-width: 48rem) {
  body { display: block }
  nav { position: static; display: flex; flex-wrap: wrap; gap: .3rem 1rem; padding-top: 1rem }
}`;
