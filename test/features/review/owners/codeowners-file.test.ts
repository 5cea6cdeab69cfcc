import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findCodeOwners, readCodeOwners } from '../../../../src/features/review/owners/codeowners-file.js'

const read = (text) => readCodeOwners('CODEOWNERS', text)
const ownersOf = (text, path) => read(text).ruleFor(path)?.owners

test.each([
  ['*', ['a', '.hidden', 'a/b/c'], []],
  ['*.rs', ['a.rs', 'x/y/.rs'], ['a.rst', 'a.RS']],
  ['/out/cache/', ['out/cache/a', 'out/cache/a/b'], ['out/cache', 'x/out/cache/a']],
  ['manual/*', ['manual/a.md'], ['manual/part/a.md', 'x/manual/a.md']],
  ['/*', ['a'], ['a/b']],
  ['tools/', ['tools/a', 'x/y/tools/a/b'], ['tools', 'mytools/a']],
  ['/manual/', ['manual/a', 'manual/a/b'], ['x/manual/a', 'Manual/a']],
  ['**/cache', ['cache/a', 'out/cache/a', 'a/b/c/cache/d/e', 'a/cache'], ['caches/a']],
  ['/tools/lint', ['tools/lint', 'tools/lint/a/b'], ['tools/linter']],
  ['Makefile', ['Makefile', 'a/Makefile'], ['makefile']],
  ['a/**/b', ['a/b', 'a/x/y/b/c'], ['x/a/b', 'a/xb']],
  ['a/**', ['a/b', 'a/b/c'], ['a']],
  ['a/*/', ['a/b/c', 'a/b/c/d'], ['a/b']],
  ['v?.md', ['v1.md', 'v😀.md'], ['v.md', 'v/.md']],
  ['my\\ notes/', ['my notes/a'], ['my/a']],
  ['/pages/\\[id\\].js', ['pages/[id].js'], ['pages/i.js']],
  ['\\*.c', ['*.c'], ['a.c']],
  ['{a,b}+(c)', ['{a,b}+(c)'], ['ac']],
  ['c#/', ['c#/a'], ['c/a']],
  ['/', [], ['a', 'a/b']],
])('%s matches %j and not %j', (pattern, yes, no) => {
  expect([...yes, ...no].filter((path) => ownersOf(`${pattern} @ann`, path))).toEqual(yes)
})

test.each([
  ['* @ann @bob\n*.rs @cat', 'a.rs', ['@cat']],
  ['*.rs @cat\n* @ann @bob', 'a.rs', ['@ann', '@bob']],
  ['* @ann\n* @bob', 'a', ['@bob']],
  ['*.rs @cat #not @bob', 'a.rs', ['@cat']],
  ['*.rs @cat#not @bob', 'a.rs', ['@cat']],
  ['* Ann@Example.com @Acme/Deck-Hands', 'a', ['ann@example.com', '@acme/deck-hands']],
  ['/tools/ @ann\n/tools/lint', 'tools/lint/a', []],
  ['/tools/ @ann\n/tools/lint # anyone', 'tools/b', ['@ann']],
  ['/tools/ @ann\n/tools/lint @bob', 'tools/lint/a', ['@bob']],
  ['# * @ann', 'a', undefined],
])('%j gives %s to %j', (text, path, owners) => {
  expect([ownersOf(text, path), read(text).problems]).toEqual([owners, []])
})

test.each([
  ['!a @bob', 'negated'],
  ['./a @bob', 'drop the dot'],
  ['[ab] @bob', 'ranges'],
  ['\\#a @bob', 'start with #'],
  ['***/a @bob', 'three'],
  ['a bob', '"bob" is not'],
  ['a @bob, @cat', '"@bob," is not'],
  ['@bob', 'needs a pattern'],
])('the line %j is skipped and named', (line, cause) => {
  const file = read(`* @ann\n\n${line}\n`)
  expect(file.problems).toEqual([{ path: 'CODEOWNERS', line: 3, message: expect.stringContaining(cause) }])
  expect(file.ruleFor('a')?.owners).toEqual(['@ann'])
})

test('a skipped line is given for a path that would otherwise be open to all', () => {
  expect(read('a bob').ruleFor('a')).toMatchObject({ line: 1, isSkipped: true })
  expect(read('a bob\na').ruleFor('a')).toMatchObject({ line: 2, isSkipped: false })
})

test('the first of its three places wins, even if it is empty', () => {
  const pathAmong = (...paths) => findCodeOwners((path) => (paths.includes(path) ? '' : null))?.path
  expect([
    pathAmong('docs/CODEOWNERS', 'CODEOWNERS', '.github/CODEOWNERS'),
    pathAmong('docs/CODEOWNERS', 'CODEOWNERS'),
    pathAmong('docs/CODEOWNERS'),
    pathAmong('src/CODEOWNERS'),
  ]).toEqual(['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', undefined])
})

test('a file of 3 MB is not read', () => {
  const sized = (bytes) => read('* @ann #'.padEnd(bytes, 'x')).isBroken
  expect([sized(3 * 2 ** 20 - 1), sized(3 * 2 ** 20)]).toEqual([false, true])
})

test('many wildcards do not make it backtrack without end', () => {
  expect(ownersOf(`${'**/*a*a*a*a*a*/'.repeat(30)}b @ann`, `${'a'.repeat(200)}/`.repeat(40))).toBeUndefined()
})

const joined = (...names) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((all) => all.join('/'))
const slash = fc.constantFrom('', '/')
const pattern = fc
  .tuple(slash, joined('a', 'b', 'ab', '*', '**', 'a*', '*b', '?', '*a*'), slash)
  .map((all) => all.join(''))
const path = joined('a', 'b', 'ab', 'ba', 'A')

/** The same rules, as a regular expression. */
function expressionOf(text: string) {
  const names = text.replace(/^\/|\/$/g, '').split('/')
  const start = text.slice(0, -1).includes('/') ? '' : '(/[^/]+)*'
  const body = names.map((name) =>
    name === '**' ? '(/[^/]+)*' : `/${name.replaceAll('*', '[^/]*').replaceAll('?', '[^/]')}(?=/|$)`,
  )
  const end = text.endsWith('/') || names.at(-1) === '**' ? '/.+' : names.at(-1) === '*' ? '' : '(/.+)?'
  return new RegExp(`^${start}${body.join('')}${end}$`)
}

test('the last matching line wins, however the file is spaced and its lines end', () => {
  const style = fc.tuple(
    fc.constantFrom('', '\ufeff'),
    fc.constantFrom(' ', '\t', ' \t '),
    fc.constantFrom('\n', '\r\n', ' \n  ', ' # c\r\n'),
  )
  fc.assert(
    fc.property(fc.array(pattern, { maxLength: 6 }), path, style, (patterns, changed, [mark, gap, end]) => {
      const text = mark + patterns.map((each, at) => `${each}${gap}@User${at}${end}`).join('')
      const last = patterns.findLastIndex((each) => expressionOf(each).test(`/${changed}`))
      expect(ownersOf(text, changed)).toEqual(last < 0 ? undefined : [`@user${last}`])
    }),
    { numRuns: 2000 },
  )
})
