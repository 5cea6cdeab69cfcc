import { randomUUID } from 'node:crypto'
import MarkdownIt from 'markdown-it'
import type { Post } from '../../core/event.js'
import { startOfOriginal } from './mail.js'

/** A line that has the form of a command. Whether there is such a command is decided later. */
export interface Call {
  /** In lower case, without the slash. */
  readonly name: string
  /** With each run of white space as one space. */
  readonly args: string
}

const COMMAND_LINE = /^[ \u00a0]{0,3}\/([a-z][a-z0-9-]*)(\s.*)?$/is
/** Random, so that no text can pass for a tag. */
const TAG_PREFIX = randomUUID().slice(-12)
const TAG = new RegExp(`${TAG_PREFIX}(\\d+)`, 'g')
const NOT_PROSE = /<!--.*?(?:-->|$)|<(pre|code)[\s>].*?(?:<\/\1>|$)|<[^<>]*>/gis

// None of these can hide a line, and a small table or link can render to gigabytes.
const markdown = new MarkdownIt({ html: true }).disable(['table', 'link', 'image', 'emphasis', 'strikethrough'])
const blocks = new MarkdownIt({ html: true }).disable(['table', 'inline'])

/** The commands in a post. For an edit, only those on lines that it added. */
export function callsIn({ body, previousBody }: Pick<Post, 'body' | 'previousBody'>): Call[] {
  // A line that was there before is not the editor's, even if it was code until now.
  const earlier = linesOf(previousBody ?? '').flatMap((line) => toCall(line.trim()) ?? [])
  const unmatched = new Map<string, number>()
  for (const call of earlier) unmatched.set(identity(call), (unmatched.get(identity(call)) ?? 0) + 1)

  return callsInProse(ownLines(linesOf(body))).filter((call) => {
    const left = unmatched.get(identity(call)) ?? 0
    unmatched.set(identity(call), left - 1)
    return left <= 0
  })
}

export function callText({ name, args }: Call): string {
  return `/${name} ${args}`.trim()
}

function identity(call: Call): string {
  return callText(call).toLowerCase()
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)
}

/** Less the original mail under an emailed reply, whose commands are someone else's. */
function ownLines(lines: readonly string[]): readonly string[] {
  if (!lines.some(toCall)) return []
  const prose = [...lines]
  for (const { type, map } of blocks.parse(lines.join('\n'), {})) {
    if (type === 'fence' && map) prose.fill('```', ...map)
  }
  return lines.slice(0, startOfOriginal(prose))
}

function toCall(line: string): Call | undefined {
  const [, name, rest = ''] = COMMAND_LINE.exec(line) ?? []
  if (name === undefined) return undefined
  const args = rest.replace(/<!--.*?(?:-->|$)/gs, ' ').replace(/\s+/g, ' ')
  return { name: name.toLowerCase(), args: args.trim() }
}

/** Tags each candidate line, renders the whole, and keeps the lines whose tag a reader would see as prose. */
function callsInProse(lines: readonly string[]): Call[] {
  const candidates = lines.map(toCall)
  if (!candidates.some(Boolean)) return []

  const tagged = lines.map((line, index) => (candidates[index] ? line.replace('/', `/${TAG_PREFIX}${index}`) : line))
  const prose = markdown.render(tagged.join('\n')).replace(NOT_PROSE, '')
  const visible = new Set(Array.from(prose.matchAll(TAG), (tag) => Number(tag[1])))
  return candidates.flatMap((call, index) => (call && visible.has(index) ? [call] : []))
}

/** "/hold cancellation is broken" is a hold. */
export function isCancel(args: string): boolean {
  return /^cancel(?:$|[ ,.;:!])/i.test(args)
}
