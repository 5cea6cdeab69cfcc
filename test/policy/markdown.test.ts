import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { reportAsMarkdown } from '../../src/policy/markdown.js'
import { channelFile, reportOn } from '../support/change.js'

const linkTo = (path: string, line: number) => `https://example.org/${path}#L${line}`
const report = await reportOn(
  { 'channels/stable': channelFile('1.24.3', '1.24.3') },
  { 'channels/stable': channelFile('1.24.7', '1.24.3'), 'api/é.c': '', 'go.mod': 'require (' },
  { jobs: ['e2e-upgrade'], areas: [{ name: 'API', paths: ['api/**'] }] },
)

test('the whole report', () => {
  expect(reportAsMarkdown(report, { limit: 65_535, linkTo })).toMatchSnapshot()
})

test('a clean report says what was examined, or that nothing was', () => {
  const clean = (examined: typeof report.examined) =>
    reportAsMarkdown({ findings: [], skipped: [], examined }, { limit: 999 })
  expect(clean([])).toBe('Nothing found.\n\nNo rule applied to the changed files.\n')
  expect(clean([{ rule: 'channel', files: 2 }])).toBe('Nothing found.\n\nExamined 2 files for `channel`.\n')
})

test('at any limit it fits, keeps entries whole, and counts those left out', () => {
  const whole = reportAsMarkdown(report, { limit: Infinity })
  for (let limit = 0; limit <= Buffer.byteLength(whole); limit++) {
    const text = reportAsMarkdown(report, { limit })
    const entries = text.split('\n').filter((line) => line.startsWith('- '))
    const more = Number(/…and (\d+) more/.exec(text)?.[1] ?? 0)
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit)
    expect(whole.split('\n')).toEqual(expect.arrayContaining(entries))
    expect(entries.length + more).toBe(text.includes('Examined') ? 3 : 0)
  }
})

test("no file name, file content or setting escapes its code span or its link's address", async () => {
  const markup = fc.string({
    unit: fc.constantFrom('`', '@evil', '\n', '\u001b', ')', '(', '](', '<b>', '\\', ' ', '*'),
  })
  await fc.assert(
    fc.asyncProperty(markup, async (value) => {
      const hostile = await reportOn(
        {},
        { [`a${value}/channels/x`]: channelFile('1.24.7', '1.24.3'), [`b${value}/go.mod`]: `A${value}` },
        { jobs: [value], areas: [{ name: value, paths: ['**'], advice: value, jobs: [value] }] },
      )
      const text = reportAsMarkdown(hostile, { limit: Infinity, linkTo })
      const inline = new MarkdownIt({ html: true }).parse(text, {}).flatMap((token) => token.children ?? [])
      const prose = inline.filter(({ type }) => !/^(code_inline|link_)/.test(type))
      expect(prose.filter(({ type, content }) => type !== 'text' || /[@`<\]]/.test(content))).toEqual([])
      expect(text).not.toContain('\u001b')
    }),
  )
})
