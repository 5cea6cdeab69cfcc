export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f6f9; --card: #fff; --rule: #dfe4ea; --ink: #17212e; --soft: #556273;
  --accent: #0b62c4; --closed: #aab6c5;
  --bad: #b3261e; --bad-tint: #fdeceb; --warn: #805400; --warn-tint: #fff3d1; --good: #14682f; --good-tint: #e3f6e8;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0d131b; --card: #161e29; --rule: #2a3543; --ink: #e8edf3; --soft: #9fadbe;
    --accent: #6cb2ff; --closed: #4d5c6f;
    --bad: #ff948a; --bad-tint: #381b1d; --warn: #f0c55c; --warn-tint: #33290f; --good: #72d992; --good-tint: #12301e;
  }
}
* { box-sizing: border-box; margin: 0 }
body {
  max-width: 70rem; margin: auto; padding: clamp(.75rem, 3vw, 2rem);
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 1rem/1.45 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
a { color: inherit; text-decoration: none }
a:hover, a:focus-visible { color: var(--accent); text-decoration: underline }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
header { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: .25rem 2rem; margin-bottom: 1rem }
h1 { font-size: clamp(1.6rem, 5vw, 2.25rem); line-height: 1.2; letter-spacing: -.02em }
h1 > span { display: block; color: var(--soft); font-size: 1rem; font-weight: 500; letter-spacing: 0 }
header p, footer, dl, figcaption, .facts, .none { color: var(--soft); font-size: .875rem }
.part { margin-top: 1.5rem }
footer { margin-top: 1.5rem; text-align: center }

main, dl, .columns { display: grid; gap: clamp(.625rem, 2vw, 1rem); grid-template-columns: minmax(0, 1fr) }
dl { grid-template-columns: repeat(4, 1fr) }
.columns { grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)) }
.card, dl > div, .verdict { padding: 1rem clamp(.875rem, 2.5vw, 1.25rem); border: 1px solid var(--rule); border-radius: .75rem; background: var(--card) }
.card h2 { display: flex; align-items: center; gap: .5rem; margin-bottom: .5rem; font-size: 1.0625rem }
.count { padding: .1rem .55rem; border-radius: 1rem; background: var(--rule); font-size: .8125rem; white-space: nowrap }

.blocked, .badge.bad { --tone: var(--bad); --tint: var(--bad-tint) }
.at-risk, .badge.warn { --tone: var(--warn); --tint: var(--warn-tint) }
.clear { --tone: var(--good); --tint: var(--good-tint) }
.verdict { border-color: color-mix(in srgb, var(--tone) 35%, transparent); background: var(--tint) }
.verdict h2 { margin-bottom: .15rem; color: var(--tone); font-size: clamp(1.25rem, 4vw, 1.6rem); letter-spacing: -.01em }
dl > div { padding-block: .75rem }
dt { font-weight: 600 }
.value { color: var(--ink); font-size: clamp(1.5rem, 4vw, 2rem); font-weight: 700; line-height: 1.2; letter-spacing: -.02em }
.value.bad { color: var(--bad) }

.plot { height: clamp(15rem, 30vw, 19rem); padding: 2rem 2.25rem }
svg { display: block; overflow: visible }
.plot > svg { width: 100%; height: 100% }
text { fill: var(--soft); font-size: .75rem }
.day { text-anchor: middle }
.grid { stroke: var(--rule) }
.base { stroke: var(--soft) }
.fill { fill: var(--accent); opacity: .13 }
.curve { fill: none; stroke: var(--accent); stroke-width: 2.5; stroke-linejoin: round; stroke-linecap: round; vector-effect: non-scaling-stroke }
.pace { stroke: var(--soft); stroke-width: 2; stroke-dasharray: 5 5 }
circle { fill: var(--accent); stroke: var(--card); stroke-width: 2 }
.now { fill: var(--accent); stroke: var(--card); stroke-width: 4; stroke-linejoin: round; paint-order: stroke; font-size: .875rem; font-weight: 700 }
.late { color: var(--bad) }
.due line { stroke: currentColor; stroke-width: 1.5 }
.due text { fill: currentColor; font-size: .8125rem; font-weight: 600 }
.due rect { fill: currentColor; opacity: .08 }
figcaption, .legend { display: flex; flex-wrap: wrap; justify-content: space-between; gap: .25rem 1.25rem }
.story { flex: 1 1 20rem }
.key::before { content: ""; display: inline-block; width: 1.25rem; margin-right: .4rem; border-top: 3px solid var(--accent); vertical-align: .25em }
.needed::before { border-top: 2px dashed var(--soft) }

ul { padding: 0; list-style: none }
li { padding: .6rem 0; border-top: 1px solid var(--rule) }
li:last-child { padding-bottom: 0 }
li > a { font-weight: 500 }
.columns li { font-size: .9375rem }
.number, .facts a, summary { color: var(--accent) }
.facts { display: flex; flex-wrap: wrap; align-items: baseline; gap: .15rem .5rem; margin-top: .15rem }
.facts span:not(:last-child)::after { content: "·" / ""; margin-left: .5rem }
.facts a { text-decoration: underline }
.badge { padding: .05rem .5rem; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: .8125rem; font-weight: 600 }
summary { width: fit-content; margin-top: .5rem; padding: .2rem 0; font-size: .875rem; cursor: pointer }

table { width: 100%; border-collapse: collapse; font-size: .9375rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem 0; font-weight: 400; text-align: left }
td, thead th + th { width: 1%; padding-left: 1rem; text-align: right; white-space: nowrap }
thead th { color: var(--soft); font-size: .8125rem }
thead i { display: inline-block; width: .55rem; height: .55rem; margin-right: .3rem; border-radius: 2px }
.days { max-width: 16rem }
.days tbody tr { border-top: 1px solid var(--rule) }
.bar { display: flex; gap: 2px; height: .45rem; margin-top: .2rem }
.bar i { min-width: 2px; border-radius: 2px }
i.open { background: var(--accent) }
i.closed { background: var(--closed) }

@media (max-width: 44rem) {
  dl { grid-template-columns: repeat(2, 1fr) }
}
@media (max-width: 58rem) {
  .minor { display: none }
}
@media print {
  body { background: none; print-color-adjust: exact }
  li, tr, figure { break-inside: avoid }
}
`
