import { marked } from '../../core/marker.js'
import { allOf } from '../../core/text.js'
import { leadOf, sectionsOf, type TableOptions, timeOf } from './markdown.js'
import type { Burndown } from './report.js'

export const COMMENT_KIND = 'burndown'

/** GitHub takes 65,536 characters, and the verdict and the last lines need some. */
const ROOM_FOR_SECTIONS = 62_000
const MAX_ROWS = 50
const MAX_BACKLINKS = 20

export function burndownComment(report: Burndown): string {
  const sections = sectionsOf(report, { href: withoutBacklinks(report), maxRows: MAX_ROWS })
  let room = ROOM_FOR_SECTIONS
  const cut = sections
    .toSorted((a, b) => Number(a.isMinor ?? false) - Number(b.isMinor ?? false))
    .filter(({ markdown }) => {
      const isTooLong = markdown.length > room
      if (!isTooLong) room -= markdown.length
      return isTooLong
    })
  const paragraphs = [
    leadOf(report),
    ...sections.filter((section) => !cut.includes(section)).map(({ markdown }) => markdown),
    cut.length > 0 && `**This report is too long for a comment.** Left out: ${allOf(cut.map(({ name }) => name))}.`,
    `As of ${timeOf(report)}. Say \`/burndown\` to update this comment; \`plimsoll burndown\` prints every row.`,
  ]
  return marked(COMMENT_KIND, {}, paragraphs.filter(Boolean).join('\n\n'))
}

/**
 * A link to an item puts "mentioned this" on its timeline, unless it goes through redirect.github.com. Other hosts have
 * no such address, so there only the first few blockers and breaking changes are linked.
 */
function withoutBacklinks({ blockers, unscheduled, breaking }: Burndown): TableOptions['href'] {
  const unmet = new Set([...blockers, ...unscheduled, ...breaking].slice(0, MAX_BACKLINKS).map(({ url }) => url))
  return ({ url }) => {
    if (url.startsWith('https://github.com/')) return url.replace('//', '//redirect.')
    return unmet.has(url) ? url : undefined
  }
}
