import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import MarkdownIt from 'markdown-it'

export const PAGES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'))

const markdown = new MarkdownIt({ html: true })
const parsed = new Map(PAGES.map((page) => [page, markdown.parse(readFileSync(page, 'utf8'), {})]))

export const tokensOf = (page) => parsed.get(page) ?? []

function kindOf(language, text) {
  if (language === 'yaml' && /^# (\S+\/)?OWNERS/.test(text)) return 'owners'
  if (language === 'yaml') return /^jobs:/m.test(text) ? 'workflow' : 'config'
  if (language === 'text') return /^\/[a-z]/m.test(text) ? 'comment' : 'output'
  return language === 'console' ? 'sh' : language
}

/** Every code block. `tags` are the words after its language, and `config` is the nearest config above it. */
export const BLOCKS = PAGES.flatMap((page) => {
  let config = {}
  return tokensOf(page)
    .filter(({ type }) => type === 'fence')
    .map(({ info, content: text, map }) => {
      const [language, ...tags] = info.split(' ')
      const kind = kindOf(language, text)
      if (kind === 'config') config = load(text.replace(/\b(\d\.\d0)\b(?!["'.])/g, '"$1"'))
      return { at: `${page}:${map[0] + 1}`, page, kind, tags, text, config }
    })
})

export const blocksOf = (wanted) => BLOCKS.filter(({ kind }) => kind === wanted)

/** Every code span in the prose. */
export const SPANS = PAGES.flatMap((page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => type === 'code_inline')
    .map(({ content: text }) => ({ page, text })),
)
