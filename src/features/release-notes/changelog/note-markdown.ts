// A note is parsed and written out again, so that only the markup named here reaches the changelog.

import MarkdownIt, { type Token } from 'markdown-it'
import { asParagraphLine, type InlineText, inert } from '../../../core/prose.js'
import { oneLine } from '../../../core/text.js'
import { fenceFor } from '../markdown-blocks.js'

interface NoteBlock {
  readonly text: string
  readonly isParagraph: boolean
}

/** These stay text, and are escaped. */
const LEFT_OUT = ['heading', 'lheading', 'hr', 'blockquote', 'table', 'html_block', 'entity']
const OPTIONS = { html: true, linkify: true }
const withReferences = new MarkdownIt(OPTIONS).disable(LEFT_OUT)
const withoutReferences = new MarkdownIt(OPTIONS).disable([...LEFT_OUT, 'reference'])

/** The web, mail, or a path. */
const DESTINATION = /^(?:https?:\/\/|mailto:|[^:]+$)/i
/** What GitHub links unasked. A name such as `setup.py` is no address. */
const BARE_LINK = /^(?:https?:\/\/|www\.)/i
/** GitHub draws these, and a diagram can hold links and images. */
const DRAWN = /^(?:mermaid|math|geojson|topojson|stl|suggestion)$/i
const EMPHASIS = /^(?:em|strong|s)_(?:open|close)$/

for (const parser of [withReferences, withoutReferences]) {
  parser.linkify.set({ fuzzyLink: true })
  parser.validateLink = (url): boolean => DESTINATION.test(url)
}

/** A note as an item of a list. It keeps its links, lists, emphasis and code; its HTML, images and mentions are text. */
export function noteAsItem(note: string, reference: string): string {
  const blocks = blocksFrom(parse(note).values())
  // The reference cannot follow a code block, and after a list it would seem to be the last item's.
  const at = blocks.at(-1)?.isParagraph ? blocks.length - 1 : 0
  const bearer = blocks[at]
  if (bearer?.isParagraph) blocks[at] = { ...bearer, text: `${bearer.text} ${reference}` }
  else blocks.unshift({ text: reference, isParagraph: true })
  return listItem('-', blocks)
}

function parse(note: string): Token[] {
  const text = note.replace(/\r\n?/g, '\n').replace(/[^\n\t]+/g, oneLine)
  const env: { references?: Record<string, { href: string; title: string }> } = {}
  const tokens = withReferences.parse(text, env)
  const linked = new Set(tokens.flatMap(({ children }) => children ?? []).map((token) => token.attrGet('href')))
  // "[kubeadm]: faster" has the form of a link's definition, and would vanish.
  return Object.values(env.references ?? {}).every(({ href }) => linked.has(href))
    ? tokens
    : withoutReferences.parse(text, {})
}

/** Reads up to the end of the list or item that the tokens are in. */
function blocksFrom(tokens: Iterator<Token>): NoteBlock[] {
  const blocks: NoteBlock[] = []
  for (let next = tokens.next(); !next.done; next = tokens.next()) {
    const { type, children, info, markup, content } = next.value
    if (type.endsWith('list_close') || type === 'list_item_close') break
    let text = ''
    if (type === 'inline') text = paragraph(children ?? [])
    else if (type === 'fence' || type === 'code_block') text = codeBlock(content, info)
    else if (type === 'list_item_open') text = listItem(`${info}${markup}`, blocksFrom(tokens))
    else if (type.endsWith('list_open'))
      text = blocksFrom(tokens)
        .map((item) => item.text)
        .join('\n')
    if (text !== '') blocks.push({ text, isParagraph: type === 'inline' })
  }
  return blocks
}

function listItem(marker: string, blocks: readonly NoteBlock[]): string {
  if (blocks.length === 0) return ''
  // Only a fence, a bullet or the number 1 can interrupt a paragraph.
  const gap = ({ text, isParagraph }: NoteBlock): string => (!isParagraph && /^(?:\D|1\D)/.test(text) ? '\n' : '\n\n')
  const text = blocks.map((block, at) => (at > 0 ? gap(block) : '') + block.text).join('')
  return `${marker} ${text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(marker.length + 1)}`)}`
}

function codeBlock(content: string, info: string): string {
  const fence = fenceFor(content)
  const language = /^\s*([\w+-]+)(?:\s|$)/.exec(info)?.[1] ?? ''
  return `${fence}${DRAWN.test(language) ? '' : language}\n${content.replace(/[^\n]$/, '$&\n')}${fence}`
}

function paragraph(tokens: readonly Token[]): string {
  const written: string[] = []
  let run: InlineText[] = []
  const mark = (markup: string): void => {
    // A `!` before a link would make an image of it.
    written.push(markup.startsWith('[') ? inert(run).replace(/!$/, '\\!') : inert(run), markup)
    run = []
  }
  const say = (text: string, isCode = false): unknown => text && run.push({ text: oneLine(text), isCode })

  let closing = ''
  let struck = 0
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]
    if (!token) break
    const { type, content, markup, nesting } = token
    if (type === 'link_open') {
      const href = String(token.attrGet('href') ?? '')
      const label = tokens[at + 1]?.content ?? ''
      if (closing || (markup === 'linkify' && !BARE_LINK.test(label))) continue
      if (markup !== '' && /^https?:\/\//i.test(label)) {
        mark(`<${href}>`)
        at += 2
      } else {
        mark('[')
        closing = `](${href.replace(/[()]|&(?=#|\w+;)/g, '\\$&')})`
      }
    } else if (type === 'link_close') {
      if (closing) mark(closing)
      closing = ''
    } else if (type === 'image') {
      say(`${content} (`.trimStart())
      say(String(token.attrGet('src') ?? ''), true)
      say(')')
    } else if (EMPHASIS.test(type)) {
      // Four tildes would open a code block.
      const isNested = markup === '~~' && Math.min(struck, struck + nesting) > 0
      if (markup === '~~') struck += nesting
      if (!isNested) mark(markup)
    } else if (type.endsWith('break')) mark('\n')
    else say(content, type === 'code_inline')
  }
  mark('')
  const lines = written.join('').split('\n')
  return lines
    .map((line) => asParagraphLine(line.trim()))
    .filter((line) => line !== '')
    .join('\n')
}
