import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { PAGES, SPANS, tokensOf } from './pages.js'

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

test.each(PAGES)('every relative link in %s leads to a file, and to a heading if it names one', (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
  )
  expect(broken).toEqual([])
})

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md'])
  for (const page of reached) for (const { path } of linksOf(page)) if (PAGES.includes(path)) reached.add(path)
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([])
})

test('every file of the project that a page names exists', () => {
  const named = SPANS.filter(({ text }) => /^(src|scripts|bench|sandbox|demo|test|\.ci)\/[a-z\d/.-]*$/.test(text))
  expect(named.length).toBeGreaterThan(0)
  // These pages name the files of examples, and of users' projects.
  const exempt = /^(CONTRIBUTING\.md|docs\/reference\/rules\/)/
  expect(named.filter(({ page, text }) => !exempt.test(page) && !existsSync(text))).toEqual([])
})

test('the index lists every page but those of the rules, which their own index lists', () => {
  const listed = ['docs/README.md', 'docs/reference/rules/README.md'].flatMap(linksOf).map(({ path }) => path)
  expect(PAGES.filter((page) => /^docs\/.*\//.test(page) && !listed.includes(page))).toEqual([])
})
