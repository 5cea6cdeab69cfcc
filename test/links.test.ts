import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'

const pages = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'))

const tokensOf = (page) => new MarkdownIt({ html: true }).parse(readFileSync(page, 'utf8'), {})

/** Each relative link or image, as a path from the root and perhaps an anchor. */
function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => !URL.canParse(link))
    .map((link) => decodeURI(link).split('#'))
    .map(([path, anchor]) => ({ path: path ? join(dirname(page), path) : page, anchor }))
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((words) => words.replaceAll(' ', '-'))
}

test.each(pages)('every relative link in %s leads to a file, and to a heading if it names one', (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
  )
  expect(broken).toEqual([])
})

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md'])
  for (const page of reached) for (const { path } of linksOf(page)) if (pages.includes(path)) reached.add(path)
  expect(pages.filter((page) => !reached.has(page))).toEqual([])
})
