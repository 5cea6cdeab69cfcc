import MarkdownIt from 'markdown-it'
import { oneLine } from '../../core/text.js'

const { escapeHtml } = new MarkdownIt().utils

/** Markup that needs no more escaping. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | false | readonly Part[]

/** A template in which every string is text, so that none can be left unescaped by mistake. `false` is left out. */
export function html(literals: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(literals.map((literal, at) => literal + markupOf(parts[at] ?? false)).join(''))
}

function markupOf(part: Part): string {
  if (part === false) return ''
  if (part instanceof Html) return part.markup
  return typeof part === 'object' ? part.map(markupOf).join('') : escapeHtml(oneLine(String(part)))
}

/** Escaping does not disarm a `javascript:` address, so only the web's become links. */
export function link(url: string, content: Html): Html {
  return /^https?:\/\//i.test(url) ? html`<a href="${url}">${content}</a>` : content
}
