import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Files, Git } from '../../sandbox/git.js'
import { emptyDirectory } from '../support/repository.js'

function newRepository() {
  const git = new Git(join(emptyDirectory(), 'ship.git'))
  const commit = (files: Files, parent = git.resolve('HEAD'), ref = 'refs/heads/main') =>
    git.commit({ ref, parent, files, by: 'ana', at: 0, message: 'Change' })
  const run = (...args: string[]) =>
    execFileSync('git', ['--git-dir', git.directory, ...args], { encoding: 'utf8', stdio: 'pipe' })
  return { git, commit, run }
}

test('git accepts the objects that are written without it, and reads the same files from them', () => {
  // `a.b` and `a0` sort on either side of the folder `a`.
  const path = fc.array(fc.constantFrom('a', 'a.b', 'a0', 'é x'), { minLength: 1, maxLength: 3 })
  const content = fc.constantFrom('', 'text\n', null, { executable: 'run' })
  const edits = fc.array(fc.tuple(path, content), { minLength: 10, maxLength: 30 })
  const agrees = fc.property(edits, (steps) => {
    const { git, commit, run } = newRepository()
    const expected = new Map<string, unknown>()
    for (const [names, text] of steps) {
      const name = names.join('/')
      commit({ [name]: text })
      for (const old of expected.keys()) {
        if (`${old}/`.startsWith(`${name}/`) || (text !== null && name.startsWith(`${old}/`))) expected.delete(old)
      }
      if (text !== null) expected.set(name, text)
    }
    run('fsck', '--strict')
    const listed = [...run('ls-tree', '-rz', 'main').matchAll(/(\d+) blob (\w+)\t([^\0]+)/g)]
    const files = listed.map(([, mode, oid, name]) => {
      expect(git.entry('main', name!)?.oid).toBe(oid)
      const text = git.read('main', name!)?.toString()
      return [name, mode === '100755' ? { executable: text } : text] as const
    })
    expect(new Map(files)).toEqual(expected)
  })
  fc.assert(agrees, { numRuns: 8 })
})

test('ranges and merge bases are those that git finds', () => {
  const { git, commit, run } = newRepository()
  const root = commit({ a: '1' })
  const tips = [root, commit({ a: '2' }), commit({ a: '3' }), commit({ b: '1' }, root, 'refs/heads/side')]
  const merge = (...parents: string[]) => git.store({ ...git.show(root), parents })
  // The two merges cross, and so have two merge bases.
  tips.push(merge(tips[1]!, tips[3]!), merge(tips[3]!, tips[1]!))
  for (const base of tips) {
    for (const head of tips) {
      expect(git.between(base, head)).toEqual(git.log(`${base}..${head}`))
      expect(git.mergeBase(base, head)).toBe(run('merge-base', base, head).trim())
    }
  }
})

test.each([
  ['other files', { a: '2' }, { b: null, c: '1' }],
  ['other files of one folder', { 'dir/x': '2' }, { 'dir/y': '1' }],
  ['a rename and an edit', { a: null, z: 'one\n' }, { a: 'two\n' }],
  ['two renames of one file', { a: null, y: 'one\n' }, { a: null, z: 'one\n' }],
  ['two edits of one line', { a: '2' }, { a: '3' }],
])('a merge of %s ends as it does in git', (_, ours, theirs) => {
  const { git, commit } = newRepository()
  const root = commit({ a: 'one\n', b: '1', 'dir/x': '1' })
  const sides = [commit(ours, root), commit(theirs, root, 'refs/heads/side')] as const
  // One that wrote none of the commits has to ask git.
  const reader = new Git(git.directory)
  expect(git.mergeTree(...sides)).toBe(reader.mergeTree(...sides))
})

test.each([
  ['release-1.13', true],
  ['fix/a+b', true],
  ['main/sub', false],
  ['a..b', false],
  ['a.lock', false],
])('a branch may be called %s: %s', (name, isValid) => {
  const { git, commit } = newRepository()
  const sha = commit({})
  expect(git.setRef(`refs/heads/${name}`, sha)).toBe(isValid)
  expect(git.branches().get(name)).toBe(isValid ? sha : undefined)
})
