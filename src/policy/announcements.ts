import MarkdownIt from 'markdown-it'
import { mayAnnounce } from '../core/messages.js'
import type { ChangeMessage } from '../core/source.js'

/** An author's word that a change is breaking. */
export interface Announcement {
  /** The author's words, on one line. */
  readonly text: string
  /** The same, less what rewrapping or squashing may change. */
  readonly key: string
  /** The scope of a conventional title, as in `feat(core)!:`. */
  readonly scope: string | undefined
  /** The first that says it. */
  readonly message: ChangeMessage
}

/** As much as a description can hold. */
const MAX_LENGTH = 65_536
const MAX_PER_MESSAGE = 20

/** Apart from the call, since the library's types lack `maxNesting`. */
const OPTIONS = { html: true, maxNesting: 12 }
const markdown = new MarkdownIt(OPTIONS).disable(['table', 'reference', 'lheading', 'inline'])

const CONVENTIONAL = /^(?:\[[^\]]{1,99}\]:? ?){0,4}[a-z]{1,30}(!?)(?:\(([^()]{0,99})\))?(!?):\s*(\S.*)/i
/** Capitals only, as Conventional Commits has it: "Breaking change:" is how templates ask the question. */
const FOOTER = /^(?:\[[xX]\] +)?[*_]{0,2}BREAKING[ -]CHANGES?(?:[*_]{0,2}:|:[*_]{1,2})(?![*_])\s*(.*)/
/** Another footer, a command, or a template's next question. */
const NEXT_FIELD =
  /^(?:[a-z]+(?:-[a-z]+)+: |(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see|related(?: to)?):? +(?:\S*#\d|https?:)|\(cherry picked|\/[a-z-]+(?: |$)|\*\*[^*]+\*\*:?$)/i
/** What stands under the heading of a template's section that does not apply, or was never filled in. */
const NOTHING = [
  /^(?:none|no|nope|nil|nothing|n\/?a|not applicable|false|tbd|todo|yes ?\/ ?no)(?: (?:expected|known|intended|here|so far))?(?:$|[.,;:!]| [-–—(])/i,
  /^(?:there (?:are|is) |this (?:\w+ )?(?:is|has|introduces) )?(?:no|not an?|non)[ -](?:known )?breaking\b/i,
  /^(?:please )?(?:describe|list|explain|if (?:any|applicable|this))\b.*\b(?:breaking|here|if any)\b/i,
  /^(?:<[^<>]*>|\[[^[\]]*\]|\([^()]*\)|\{.*\}|[^\p{L}\p{N}]*)$/u,
]
/** A dependency's release notes as Dependabot and Renovate paste them, and other bots' summaries. */
const PASTED = [
  /(?:### Release Notes\s{1,9}<details>|<details>\s{0,9}<summary>(?:Release notes|Changelog|Commits)<)(?:.*<\/details>|.*)/is,
  /<!-- This is an auto-generated comment.*?(?:<!-- end of auto-generated comment[^>]*>|$)/gis,
  /<!--.*?(?:-->|$)/gs,
  /<(blockquote|pre)\b.*?(?:<\/\1>|$)/gis,
]

/** What the messages announce, each thing once. A footer speaks for the `!` of its title, wherever that title recurs. */
export function announcementsIn(messages: readonly ChangeMessage[]): Announcement[] {
  const read = messages
    .filter(({ title, body = '' }) => mayAnnounce(`${title}\n${body}`))
    .flatMap((message) => partsOf(message).map((part) => ({ message, ...readPart(part) })))
  const explained = new Set(read.filter(({ footers }) => footers.length > 0).map(({ subject }) => keyOf(subject)))
  const found = new Map<string, Announcement>()
  for (const { message, subject, scope, isMarked, footers } of read) {
    for (const text of isMarked && !explained.has(keyOf(subject)) ? [subject] : footers) {
      const key = keyOf(text)
      if (!found.has(key)) found.set(key, { text, key, scope, message })
    }
  }
  return [...found.values()]
}

interface Part {
  readonly title: string
  readonly body: string
}

/** GitHub's merge commit has the title in its body, and its squash has each commit after a `*`. */
function partsOf({ title, body = '', commit }: ChangeMessage): Part[] {
  const clean = body
    .slice(0, MAX_LENGTH)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
  const text = PASTED.reduce((rest, pattern) => rest.replace(pattern, ''), clean)
  const split = (message: string): Part => {
    const [first = '', ...rest] = message.trimStart().split('\n')
    return { title: first, body: rest.join('\n') }
  }
  if (commit !== undefined && /^Merge pull request #\d/.test(title)) return [split(text)]
  const isSquash = commit !== undefined && /\(#\d+\)\s*$/.test(title) && /^\s*\* /.test(text)
  const squashed = isSquash ? text.split(/^\* (?=[a-z]{1,30}(?:\([^()\n]*\))?!?: )/m) : [text]
  return [{ title, body: squashed[0] ?? '' }, ...squashed.slice(1, MAX_PER_MESSAGE * 10).map(split)]
}

function readPart({ title, body }: Part): { subject: string; scope?: string; isMarked: boolean; footers: string[] } {
  const bare = spaced(title.slice(0, 1000)).replace(/(?: \(#\d+\))+$/, '')
  const [, early, scope, late, subject = bare] = CONVENTIONAL.exec(bare) ?? []
  const footers = [...footersIn(bare), ...footersIn(body)].slice(0, MAX_PER_MESSAGE)
  return { subject, scope, isMarked: Boolean(early || late), footers }
}

/** A paragraph, a heading or a list's item. Code, quotations and rules have no lines. */
interface Block {
  readonly lines: readonly string[]
  readonly kind: 'paragraph' | 'item' | 'other'
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = []
  const depth = { blockquote: 0, li: 0 }
  let previous = ''
  for (const { type, tag, nesting, content } of markdown.parse(text, {})) {
    if (tag === 'blockquote' || tag === 'li') depth[tag] += nesting
    if (type === 'inline' && depth.blockquote === 0) {
      const kind = previous === 'heading_open' ? 'other' : depth.li > 0 ? 'item' : 'paragraph'
      blocks.push({ lines: content.split('\n').map(spaced), kind })
    } else if (nesting === 0) blocks.push({ lines: [], kind: 'other' })
    previous = type
  }
  return blocks
}

function footersIn(text: string): string[] {
  if (!text.includes('BREAKING')) return []
  const blocks = blocksOf(text)
  const starts = blocks.flatMap(({ lines }, at) =>
    lines.flatMap((line, row) => (FOOTER.test(line) ? [{ at, row }] : [])),
  )
  return starts.slice(0, MAX_PER_MESSAGE * 10).flatMap(({ at, row }) => {
    const [first = '', ...rest] = blocks[at]?.lines.slice(row) ?? []
    const own = [FOOTER.exec(first)?.[1] ?? '', ...untilNextField(rest)].filter(Boolean)
    const lines = own.length > 0 || rest.length > 0 ? own : sectionIn(blocks.slice(at + 1))
    const words = lines.join(' ')
    const isNothing = [lines[0] ?? '', words].some((said) =>
      NOTHING.some((pattern) => pattern.test(said.slice(0, 300).replace(/[*_`~]/g, ''))),
    )
    return isNothing ? [] : [words]
  })
}

/** The paragraph or the list under a footer that stands alone, less the boxes that are not ticked. */
function sectionIn(blocks: readonly Block[]): string[] {
  const [first] = blocks
  if (first?.kind !== 'item') return first?.kind === 'paragraph' ? untilNextField(first.lines) : []
  const end = blocks.findIndex(({ kind }) => kind !== 'item')
  const items = blocks.slice(0, end < 0 ? undefined : end).map(({ lines }) => lines.join(' '))
  const said = untilNextField(items).filter((item) => !/^\[ ?\]/.test(item))
  return said.map((item, at) => item.replace(/^\[x\] */i, '') + (at < said.length - 1 && /\w$/.test(item) ? ';' : ''))
}

function untilNextField(lines: readonly string[]): string[] {
  const end = lines.findIndex((line) => FOOTER.test(line) || NEXT_FIELD.test(line) || /^[A-Z][A-Z ]{2,30}:/.test(line))
  return lines.slice(0, end < 0 ? undefined : end)
}

function spaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

function keyOf(text: string): string {
  return spaced(text.toLowerCase().replace(/[`*_]|[.;!](?= |$)/g, ''))
}
