import { expect, test } from 'vitest'
import { previousRelease } from '../../../../src/features/release-notes/changelog/previous-release.js'

/** Each tag is on the commit of that number, in one line of history. */
function find(tagged: Record<string, number>, to: number, options = {}) {
  const compare = async (tags: string[]) =>
    tags.map((tag) => ({
      commit: `${tagged[tag]}`,
      lacks: Math.max(0, to - tagged[tag]),
      hasBase: false,
      age: to - tagged[tag],
    }))
  const ranges: any = { tags: async () => Object.keys(tagged), history: () => ({ compare }) }
  return previousRelease(ranges, `${to}`, options)
}

const TAGS = { 'v1.0.0': 1, 'v1.1.0': 3, 'v1.2.0-rc.1': 4, v1: 4, 'crds_v4.0.0': 4, 'v1.2.0': 6 }
const SPLIT = { 'v0.29.0': 1, 'ship-v0.30.0': 3, 'ship-core-v0.1.0': 3 }

test.each([
  [TAGS, 7, {}, 'v1.2.0', undefined],
  [TAGS, 6, {}, 'v1.1.0', 'v1.2.0'],
  [TAGS, 5, {}, 'v1.1.0', undefined],
  [TAGS, 4, { revision: 'v1.2.0-rc.1' }, 'v1.1.0', undefined],
  [TAGS, 3, { revision: 'refs/tags/v1.1.0' }, 'v1.0.0', 'v1.1.0'],
  [TAGS, 1, {}, undefined, 'v1.0.0'],
  [TAGS, 7, { series: 'crds' }, 'crds_v4.0.0', undefined],
  [SPLIT, 4, {}, 'ship-v0.30.0', undefined],
  [SPLIT, 3, { revision: 'ship-v0.30.0' }, 'v0.29.0', 'ship-v0.30.0'],
  [SPLIT, 3, { revision: 'ship-core-v0.1.0' }, undefined, 'ship-core-v0.1.0'],
  [{ 'cli-v1.0.0': 1 }, 2, {}, 'cli-v1.0.0', undefined],
  [{}, 2, {}, undefined, undefined],
])('among %j, commit %d with %j follows %s and is %s', async (tags, to, options, before, own) => {
  const { previous, tagged } = await find(tags, to, options)
  expect([previous?.name, tagged?.name]).toEqual([before, own])
})

test('a release does not follow a patch that came out after it', async () => {
  const ages = { 'v1.0.0': 9, 'v1.0.1': 5, 'v1.0.2': -5, 'v1.1.0': 0, 'v1.2.0': -9 }
  const lacks = { 'v1.1.0': 0, 'v1.2.0': 1 }
  const compare = async (tags: string[]) =>
    tags.map((tag) => ({ commit: tag, lacks: lacks[tag] ?? 50, age: ages[tag] }))
  const ranges: any = { tags: async () => Object.keys(ages), history: () => ({ compare }) }
  expect((await previousRelease(ranges, 'v1.1.0')).previous?.name).toBe('v1.0.1')
})

test('the tags of several packages are ambiguous', async () => {
  await expect(find({ 'cli-v1.0.0': 1, 'web-v3.1.0': 1 }, 2)).rejects.toThrow('"web-v3.1.0" and "cli-v1.0.0"')
})
