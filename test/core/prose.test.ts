import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { prose } from '../../src/core/prose.js'

test.each([
  [
    'Adds `--retries`, off by default (see max_tries & v1.2).',
    'Adds `--retries`, off by default (see max_tries & v1.2).',
  ],
  ['Thanks, @ana and @acme/core!', 'Thanks, `@ana` and `@acme/core`!'],
  ['Fixes #12: (acme/ship#3, GH-4, 9fceb02)', 'Fixes `#12`: (`acme/ship#3`, `GH-4`, `9fceb02`)'],
  ['See [this](https://example.com/a).', 'See \\[this\\](`https://example.com/a`).'],
  ['<img src=x> &#64;ana', '\\<img src=x> `&#64;ana`'],
  [':tada: **Big** $x$', '`:tada:` \\*\\*Big\\*\\* \\$x\\$'],
  ['# Heading', '\\# Heading'],
  ['1. First', '1\\. First'],
  ['/close', '\\/close'],
  ['`a`@b', '`a@b`'],
  ['Red\u001b[31m\u202etext', 'Red \\[31m text'],
])('%j is written as %j', (text, markdown) => {
  expect(prose(text)).toBe(markdown)
})

test('any line renders as one paragraph of text and code, with nothing live outside the code', () => {
  const markdown = new MarkdownIt({ html: true, linkify: true })
  const parts = [
    ...'`\\*_[]()<>#-+=|~&;:!. 1a'.split(''),
    '``',
    '```',
    '@ana',
    '#12',
    'http://a.io',
    'www.a.io',
    '&amp;',
    '<b>',
  ]
  const lines = fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 14 }).map((each) => each.join(''))
  const letters = (text: string) => text.replace(/[\s`]/g, '')
  fc.assert(
    fc.property(lines, (line) => {
      fc.pre(line.trim() !== '')
      const tokens = markdown.parse(prose(line), {})
      expect(tokens.map(({ type }) => type)).toEqual(['paragraph_open', 'inline', 'paragraph_close'])
      const pieces = tokens[1].children
      expect(letters(pieces.map(({ content }) => content).join(''))).toBe(letters(line))
      const outside = pieces.filter(({ type }) => type !== 'code_inline')
      expect(outside.filter(({ type, content }) => type !== 'text' || /@|#\d|:\/\/|www\./.test(content))).toEqual([])
    }),
    { numRuns: 3000 },
  )
})
