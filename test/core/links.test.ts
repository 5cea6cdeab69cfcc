import { expect, test } from 'vitest'
import { followingLinks } from '../../src/core/links.js'

const link = (target: string) => ({ unreadable: 'it is a symbolic link', target })

test.each([
  ['../tools/OWNERS', 'shared'],
  ['./near', 'near'],
  ['gone', { unreadable: 'it is a symbolic link to no file' }],
  ['OWNERS', link('OWNERS')],
  ['../../outside', link('../../outside')],
  ['/tools/OWNERS', link('/tools/OWNERS')],
])('a link to %s reads as %j', async (target, content) => {
  const files = { 'docs/OWNERS': link(target), 'tools/OWNERS': 'shared', 'docs/near': 'near', '../outside': 'no' }
  const read = async (paths) => paths.map((path) => files[path] ?? null)
  expect(await followingLinks(['OWNERS', 'docs/OWNERS', 'docs/near'], read)).toEqual([null, content, 'near'])
})
