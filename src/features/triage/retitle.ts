import { CLOSING } from '../../core/closing.js'
import { code, oneLine } from '../../core/text.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'

/** GitHub's limit. */
const MAX_TITLE_LENGTH = 256
const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}]/u

export const retitle = defineCommand({
  name: 'retitle',
  usage: ['/retitle TITLE'],
  summary: "Sets the title. A pull request's title may not contain words that close an issue, such as `fixes #12`.",
  examples: ['/retitle Retry a failed mount'],
  audience: ['author', 'triage'],
  aspect: 'title',
  gather: noFacts,
  decide({ args, item }) {
    const title = oneLine(args).replace(/ +/g, ' ').trim()
    if (!VISIBLE.test(title)) return { problem: 'It needs a title.' }
    const { length } = Array.from(title)
    if (length > MAX_TITLE_LENGTH)
      return { problem: `That is ${length} characters, over the limit of ${MAX_TITLE_LENGTH}.` }
    const [closing] = (item.isPull && title.match(CLOSING)) || []
    if (closing) return { problem: `${code(closing)} in a title would close that issue on merge. Put it in the body.` }
    return { effects: [{ kind: 'title', title }] }
  },
})
