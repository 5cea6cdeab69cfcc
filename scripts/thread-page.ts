import MarkdownIt from 'markdown-it'
import type { Item } from '../sandbox/item.js'
import { Pull } from '../sandbox/pull.js'

const markdown = new MarkdownIt({ html: true, breaks: true })
const escaped = (text: string): string => markdown.utils.escapeHtml(text)

const STYLE = `
body { margin: 16px; font: 14px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff }
h1 { margin: 0 0 4px; font-size: 20px; font-weight: 500 }
h2, h3, h4 { font-size: 16px }
small { color: #59636e; font-size: inherit; font-weight: 400 }
mark { margin-right: 6px; padding: 2px 9px; border-radius: 12px; background: #ddf4ff; font-size: 12px; font-weight: 600 }
section { margin-top: 12px; border: 1px solid #d1d9e0; border-radius: 6px; overflow: hidden }
header { padding: 6px 14px; border-bottom: 1px solid #d1d9e0; background: #f6f8fa; font-weight: 600 }
header.failure { background: #ffebe9 }
article { margin: 10px 14px }
code { padding: 1px 4px; border-radius: 4px; background: #eff1f3; font-size: 12px }
table { border-collapse: collapse }
td, th { padding: 4px 12px; border: 1px solid #d1d9e0 }
a { color: #0969da; text-decoration: none }`

const box = (heading: string, body: string, style = ''): string =>
  `<section><header class="${style}">${heading}</header><article>${markdown.render(body)}</article></section>`

function checkBox(item: Item, name: string): string {
  const run = item instanceof Pull ? item.check(name) : undefined
  if (!run) throw new Error(`The scene no longer ends with the check ${name}.`)
  const heading = `${name} <small>${run.conclusion}: ${escaped(run.title ?? '')}</small>`
  return box(heading, run.summary ?? '', run.conclusion ?? '')
}

/** An item of the sandbox with its labels, its comments and perhaps a check, laid out roughly as GitHub does. */
export function threadPage(item: Item, check?: string): string {
  return [
    `<!doctype html><style>${STYLE}</style>`,
    `<h1>${escaped(item.title)} <small>#${item.number}</small></h1>`,
    ...item.labelNames.map((name) => `<mark>${escaped(name)}</mark>`),
    item.milestone ? `<small>Milestone: ${escaped(item.milestone.title)}</small>` : '',
    ...item.comments.map(({ by, body }) => box(`${escaped(by)} <small>commented</small>`, body)),
    ...(item instanceof Pull ? item.reviews : [])
      .filter(({ state }) => state === 'approved')
      .map(({ by }) => `<section><header>${escaped(by)} <small>approved these changes</small></header></section>`),
    check ? checkBox(item, check) : '',
  ].join('')
}
