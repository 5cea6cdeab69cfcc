import fc from 'fast-check'
import { expect, test } from 'vitest'
import { callsIn, callText } from '../../../src/framework/commands/parse.js'

const found = (body: string, previousBody?: string) => callsIn({ body, previousBody }).map(callText)

test.each([
  ['a backtick fence', '```\n/close\n```'],
  ['a tilde fence', '~~~text\n/close\n~~~'],
  ['a fence that is never closed', '```\n/close'],
  ['a fence in a longer fence', '`````\n```\n/close\n`````'],
  ['a fence in a list', '1. Type:\n   ```\n   /close\n   ```'],
  ['indented code', 'Like so:\n\n    /close'],
  ['a code span over several lines', 'See `this\n/close\nthing`'],
  ['a pre element', '<pre>\n\n/close\n\n</pre>'],
  ['a code element in details', '<details><code>\n/close\n</code></details>'],
  ['an HTML comment', '<!--\n\n/close\n\n-->'],
  ['an HTML comment that starts in mid-line', 'Pick one <!-- such as\n/close\n-->'],
  ['an HTML comment that is never closed', '<!--\n/close'],
  ['an attribute', '<img alt="\n/close\n">'],
  ['a quote', '> /close'],
  ['mid-sentence', 'I would /close this'],
  ['a path', '/close/the/door'],
  ['a question', '/close?'],
])('%s holds no command', (_, body) => {
  expect(found(body)).toEqual([])
})

test.each([
  ['after a fence', '```\n/reopen\n```\n/kind bug'],
  ['under a quote', '> What is it?\n/kind bug'],
  ['under a list', '- one\n/kind bug'],
  ['under a screenshot', '<img src="a.png">\n/kind bug'],
  ['under an HTML comment', '<!-- choose -->\n/kind bug'],
  ['before an HTML comment', '/kind bug <!-- or feature -->'],
  ['after a mention of a tag', 'The <script> tag, in <pre-release>.\n\n/kind bug'],
  ['after a table', '|a|\n|-|\n/kind bug'],
  ['above a rule', '/kind bug\n---'],
  ['in capitals, with odd spaces', '  \u00a0/KIND\t\u00a0bug \r\n'],
  ['after a BOM', '\uFEFF/kind bug'],
  ['after a lone carriage return', 'Hello\r/kind bug'],
])('a command is found %s', (_, body) => {
  expect(found(body)).toEqual(['/kind bug'])
})

test.each([
  ['/kind bug\nI wil look', '/kind bug\nI will look', []],
  ['/kind bug', '/kind bug\n/area hull', ['/area hull']],
  ['/kind bug\n/area hull', '/area hull\r\n/KIND  bug', []],
  ['/kind bgu', '/kind bug', ['/kind bug']],
  ['/close', '/close\n/close', ['/close']],
  ['```\n/close\n```', '/close', []],
  ['    /close', '/close', []],
])('editing %j into %j runs %j', (before, after, expected) => {
  expect(found(after, before)).toEqual(expected)
})

const line = fc.constantFrom(
  '/close',
  '/kind bug',
  '',
  'prose',
  '> /reopen',
  '    /x',
  '<!--',
  '-->',
  '```',
  '- item',
  '`',
  '<pre>',
)
const lines = fc.array(line, { maxLength: 12 })

test('nothing inside a fence is ever a command', () => {
  fc.assert(
    fc.property(lines, (inner) => found(['~~~~', ...inner, '~~~~', '/area hull'].join('\n')).join() === '/area hull'),
  )
})

test('line ends never matter, and an edit that only moves or deletes lines runs nothing', () => {
  fc.assert(
    fc.property(lines, (all) => {
      expect(found(all.join('\r\n'))).toEqual(found(all.join('\n')))
      expect(found(all.toReversed().slice(1).join('\n'), all.join('\n'))).toEqual([])
    }),
  )
})
