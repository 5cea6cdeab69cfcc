import { type Marker, marked, markerOf } from '../../core/marker.js'
import { allOf } from '../../core/text.js'

const MAX_BODY_LENGTH = 125_000
const START = 'release'
const END = 'release-end'

/** A draft's body, around the part that Plimsoll keeps. */
export interface DraftText {
  readonly before: string
  readonly fields: Marker['fields']
  /** Undefined if the closing marker is gone, so that nothing tells where a person's words begin. */
  readonly after: string | undefined
}

/** Undefined for a body with no marked part. */
export function parseDraft(body: string): DraftText | undefined {
  const markers = Array.from(body.matchAll(/<!-- plimsoll:v\d+ release[^<>\n]*-->/g), ({ 0: text, index }) => ({
    ...markerOf(text),
    start: index,
    end: index + text.length,
  }))
  const opening = markers.find(({ kind }) => kind === START)
  if (!opening?.fields) return undefined
  const closing = markers.find(({ kind, start }) => kind === END && start > opening.start)
  return { before: body.slice(0, opening.start), fields: opening.fields, after: closing && body.slice(closing.end) }
}

export function draftBody({ before, fields, after = '' }: DraftText, notes: string): { body: string; isCut: boolean } {
  const around = (text: string): string =>
    `${before}${marked(START, fields, `\n${text}\n\n`)}${marked(END, {}, '').trim()}${after}`
  // A note that quotes a marker must not end the part.
  const whole = notes.trim().replaceAll('<!-- plimsoll:', '<!--\u200b plimsoll:')
  const kept = cutToFit(whole, MAX_BODY_LENGTH - around('').length)
  return { body: around(kept), isCut: kept !== whole }
}

/** Leaves out whole sections. Only where none fits is the first cut, between two entries. */
function cutToFit(notes: string, limit: number): string {
  if (notes.length <= limit) return notes
  const sections = notes.split(/\n+(?=## )/)
  const notice = (left: readonly string[]): string => {
    const names = left.flatMap((section) => /^## (.*)/.exec(section)?.[1] ?? []).map((name) => `"${name}"`)
    const where = names.length > 0 ? `, in ${allOf(names)}` : ''
    return `**These notes were cut to fit GitHub's limit${where}.** \`plimsoll release\` prints them whole.`
  }
  let room = limit - notice(sections).length
  const fits = (text: string): boolean => text.length + 2 <= room && (room -= text.length + 2) >= 0
  const kept = sections.filter(fits)
  const left = sections.filter((section) => !kept.includes(section))
  if (kept.length > 0) return [...kept, notice(left)].join('\n\n')
  const start = notes.slice(0, Math.max(0, room - 2))
  const entries = start.slice(0, Math.max(0, start.lastIndexOf('\n- '))).replace(/<details>(?![^]*<\/details>)[^]*/, '')
  return `${entries}\n\n${notice(left)}`.trim()
}
