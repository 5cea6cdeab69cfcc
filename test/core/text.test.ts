import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { globMatcher, literalGlob } from '../../src/core/glob.js'
import { marked, markerOf } from '../../src/core/marker.js'
import { editsBetween, nearest } from '../../src/core/nearest.js'
import { cell, code, inertInLogs, jsonInertInLogs, shorten } from '../../src/core/text.js'

const markdown = new MarkdownIt({ html: true, linkify: true })
const hostile = fc.string({
  unit: fc.constantFrom('`', '``', '@a', '<b>', '\n', '\r', '|', '\\', '*', ' ', '\x1b', '[x](y)'),
})

test('any text stays inside one code span', () => {
  fc.assert(fc.property(hostile, (text) => /^<code>[^<\n]*<\/code>$/.test(markdown.renderInline(code(text)))))
})

test('any text stays inside one table cell', () => {
  fc.assert(
    fc.property(hostile, (text) =>
      /<td><code>[^<]*<\/code><\/td>\n<td>end/.test(markdown.render(`|a|b|\n|-|-|\n|${cell(code(text))}|end|`)),
    ),
  )
})

test('no line can be taken for a workflow command', () => {
  expect(inertInLogs('::error::a\n \t::warning::b ##[group]c')).not.toMatch(/^\s*::|##\[/m)
})

test('shortening never splits a character', () => {
  expect(shorten('ab🚢cd', 4)).toBe('ab…')
})

test('a marker carries any fields, and cannot be closed by them', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), hostile, fc.constant('a --> b+c')), (value) => {
      const body = marked('reply', { to: value }, 'Hello')
      expect(markerOf(body)).toEqual({ kind: 'reply', fields: { to: value } })
      expect(body.split('-->')).toHaveLength(2)
    }),
  )
})

test('a marker is versioned, and counts only on the first line', () => {
  expect(marked('reply', { to: 'comment-7' }, 'Hello')).toBe('<!-- plimsoll:v1 reply to=comment-7 -->\nHello')
  expect(markerOf('<!-- plimsoll:v1 reply -->\r\nEdited in a browser')?.kind).toBe('reply')
  expect(markerOf('Quoting:\n<!-- plimsoll:v1 reply -->\n')).toBeUndefined()
  expect(markerOf('<!-- plimsoll:v2 reply -->\n')).toBeUndefined()
})

test('a swap of two letters is one edit', () => {
  expect(
    ['priroity', 'priorty', 'PRIORITY', 'pirority', 'pxioxity'].map((word) => editsBetween(word, 'priority')),
  ).toEqual([1, 1, 0, 1, 2])
  expect(nearest('banana', ['allow', 'labels'])).toBeUndefined()
})

test.each([
  [['docs/**'], 'docs/.hidden/a.md', true],
  [['/docs/'], 'docs/a/b.md', true],
  [['./docs/*.md'], 'docs/a.md', true],
  [['docs/**', '!docs/old/**'], 'docs/old/a.md', false],
  [['!docs/**'], 'src/a.ts', false],
  [['*.md'], 'docs/a.md', false],
  [['+(spec|test)/**'], 'spec/a.txt', true],
  [['**/*.@(yml|yaml)'], 'a/b.json', false],
  [['!(docs)/**'], 'src/a.ts', true],
  [['!(docs)/**'], 'docs/a.md', false],
  [['**', '!+(spec|test)/**'], 'test/a.ts', false],
  [['app/(shop)/**'], 'app/(shop)/a.ts', true],
  [['+(*a|a*)[bc]'], 'a'.repeat(255), false],
])('the globs %j on %s: %s', (globs, path, expected) => {
  expect(globMatcher(globs)(path)).toBe(expected)
})

test('a literal glob matches its path', () => {
  const name = fc.string({ unit: fc.constantFrom(...'a+@!?*()|[]{},'.split('')), minLength: 1 })
  fc.assert(fc.property(name, (path) => globMatcher([literalGlob(path)])(path)))
})

test('neither text nor JSON holds a workflow command, and JSON keeps its values', () => {
  const unit = fc.constantFrom('#', '##[', '[', ':', '::', ' ', '\n', '\r', '\\', '"', '\u0085', '\u2028', 'a')
  fc.assert(
    fc.property(fc.string({ unit }), (title) => {
      const json = jsonInertInLogs(JSON.stringify({ [title]: [title] }, null, 2))
      expect(JSON.parse(json)).toEqual({ [title]: [title] })
      for (const output of [json, inertInLogs(title)]) expect(output).not.toMatch(/^[\s\u0085]*::|##\[/m)
    }),
    { numRuns: 500 },
  )
})
