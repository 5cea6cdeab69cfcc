import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { type ChangeSource, MAX_FILE_BYTES } from '../../src/core/source.js'
import { gitChangeSource } from '../../src/git/change-source.js'
import { Git } from '../../src/git/git.js'
import { Repository } from '../support/repository.js'

const open = async (path: string, base: string, head: string) => gitChangeSource(await Git.open(path), { base, head })
const atHead = (source: ChangeSource, ...paths: string[]) => source.read(paths.map((path) => ({ side: 'head', path })))
const prose = (word: string, lines = 20) => Array.from({ length: lines }, (_, line) => `${word} ${line}\n`).join('')

test('lists and reads the whole change, even from a subdirectory', async () => {
  const repo = Repository.create()
  const base = repo.commit({ edited: 'é\r\n', gone: 'gone', old: prose('moved'), 'sub/same': 'same' })
  const head = repo.commit({ edited: '', gone: null, old: null, new: `${prose('moved')}more`, added: 'added' })
  const source = await open(join(repo.path, 'sub'), base, head)
  expect(source.files).toEqual([
    { path: 'added', status: 'added' },
    { path: 'edited', status: 'modified' },
    { path: 'gone', status: 'removed' },
    { path: 'new', status: 'renamed', previousPath: 'old' },
  ])
  const paths = ['edited', 'old', 'added', 'sub/same', 'sub', 'nowhere']
  expect(await source.read(paths.map((path) => ({ side: 'base', path })))).toEqual([
    'é\r\n',
    prose('moved'),
    null,
    'same',
    null,
    null,
  ])
  expect(await atHead(source, 'edited', 'gone', 'added', 'added')).toEqual(['', null, 'added', 'added'])
})

test('odd names are only names', async () => {
  const names = [' lead', '"quoted"', '$(echo x)', '*', '--help', ':(glob)x', 'line\nfeed', 'tab\there', '日本語']
  const repo = Repository.create()
  const [base, head] = [repo.commit(), repo.commit(Object.fromEntries(names.map((name) => [name, `in ${name}`])))]
  const [changed, unchanged] = [await open(repo.path, base, head), await open(repo.path, head, head)]
  expect(changed.files.map(({ path }) => path)).toEqual(names)
  for (const source of [changed, unchanged])
    expect(await atHead(source, ...names)).toEqual(names.map((name) => `in ${name}`))
})

test('a link is not followed, a submodule is no file, and a huge file is refused', async () => {
  const repo = Repository.create()
  const base = repo.commit({ target: 'text' })
  symlinkSync('target', join(repo.path, 'link'))
  repo.commit({ huge: 'x'.repeat(MAX_FILE_BYTES + 1) })
  repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`)
  repo.git('commit', '--message=Add a submodule')
  const source = await open(repo.path, base, repo.git('rev-parse', 'HEAD'))
  expect(source.files.map(({ path }) => path)).toEqual(['huge', 'link', 'module'])
  expect(await atHead(source, 'huge', 'link', 'module')).toEqual([
    { unreadable: 'the file is over the limit of 5 MB' },
    { unreadable: 'it is a symbolic link' },
    null,
  ])
})

test('a partial clone is read as far as it goes, renames included, and nothing is fetched', async () => {
  const origin = Repository.create()
  const base = origin.commit({ old: prose('moved'), 'big-old': prose('a', 500), 'vendor/a': prose('b', 500) })
  const head = origin.commit({
    old: null,
    'big-old': null,
    'vendor/a': null,
    new: `${prose('moved')}more`,
    'big-new': prose('c', 500),
    'vendor/b': prose('d', 500),
  })
  const clone = origin.clone('--bare', '--filter=blob:limit=1k')
  const objects = clone.git('count-objects', '-v')
  const source = await open(clone.path, base, head)
  expect(source.files).toContainEqual({ path: 'new', status: 'renamed', previousPath: 'old' })
  expect(await atHead(source, 'big-new', 'new')).toEqual([
    { unreadable: 'this partial clone lacks it' },
    `${prose('moved')}more`,
  ])
  expect(clone.git('count-objects', '-v')).toBe(objects)
})
