import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findLastReleases } from '../../src/core/last-release.js'
import { parseTag, releasesBySeries, SeriesMap } from '../../src/core/tags.js'

test.each([
  ['v1.2.3', ['v', '', '1.2.3', undefined]],
  ['8.1', ['', '', '8.1.0', undefined]],
  ['pkg-v1.2.3', ['pkg-v', 'pkg', '1.2.3', undefined]],
  ['crds_v1.13.1', ['crds_v', 'crds', '1.13.1', undefined]],
  ['@scope/pkg@1.2.3', ['@scope/pkg@', '@scope/pkg', '1.2.3', undefined]],
  ['api/v0.1.0', ['api/v', 'api', '0.1.0', undefined]],
  ['s3-2-v1.0.0', ['s3-2-v', 's3-2', '1.0.0', undefined]],
  ['go1.22.1', ['go', 'go', '1.22.1', undefined]],
  ['v1.30.2+k3s1', ['v', '', '1.30.2', undefined]],
  ['1.2.3.post1', ['', '', '1.2.3.1', undefined]],
  ['v1.0.0-rc.1', ['v', '', '1.0.0', 'rc.1']],
  ['v1.0.0-beta-2.1', ['v', '', '1.0.0', 'beta-2.1']],
  ['2.0.0a1', ['', '', '2.0.0', 'a1']],
  ['v1.x', undefined],
  ['v10', undefined],
  ['nightly', undefined],
])('%s', (name, expected) => {
  const tag = parseTag(name)
  expect(tag && [tag.prefix, tag.series, tag.numbers.join('.'), tag.prerelease]).toEqual(expected)
})

test('a tag is its prefix and its version', () => {
  const prefix = fc.constantFrom('', 'v', 'a-b-v', 'a/b/v', '@a/b@', 'a_')
  fc.assert(
    fc.property(prefix, fc.tuple(fc.nat(999), fc.nat(999), fc.nat(999)), (start, numbers) => {
      expect(parseTag(start + numbers.join('.'))).toMatchObject({ prefix: start, numbers, prerelease: undefined })
    }),
  )
})

test('releases are sorted by number, without pre-releases and second names', () => {
  const releases = releasesBySeries(['v1.9.0', '1.10.0', 'v1.9', 'v2.0.0-rc.1', 'v1', 'x-v3.0.0'])
  expect(releases.get('')?.map(({ name }) => name)).toEqual(['1.10.0', 'v1.9.0'])
})

test.each([
  ['packages/cli/src/a.ts', ['@acme/cli'], ['', 'release']],
  ['api/v1/a.go', ['api'], ['', 'release']],
  ['api/sub/a.go', ['api/sub'], ['', 'release']],
  ['cmd/ship/a.go', [], ['', 'release', 'ship']],
  ['a.go', [], ['', 'release']],
])('the series of %s', (path, own, shared) => {
  const paths = ['packages/cli/a', 'api/sub/a', 'cmd/ship/a', 'charts/ship/a']
  expect(new SeriesMap(['', 'release', '@acme/cli', 'api', 'api/sub', 'ship'], paths).of(path)).toEqual({ own, shared })
})

/** `lacks` is how many of the head's commits each tag lacks. */
async function lastOf(lacks: Record<string, number | undefined>) {
  const rounds: number[] = []
  const compare = async (tags: readonly string[]) => {
    rounds.push(tags.length)
    return tags.map((tag) =>
      lacks[tag] === undefined ? undefined : { commit: tag, lacks: lacks[tag], hasBase: false, age: 0 },
    )
  }
  return { name: (await findLastReleases(releasesBySeries(Object.keys(lacks)), { compare })).get('')?.name, rounds }
}

test.each([
  ['tagged on a release branch', { '1.1.0': 9, '1.2.0': 4, '1.2.1': 4, '1.3.0-rc.1': 1 }, '1.2.1'],
  ['on a release branch', { '1.0.0': 20, '1.1.0': 5, '1.1.1': 2, '1.2.0': 6 }, '1.1.1'],
  ['on one with no tag of its own', { '1.0.0': 20, '1.1.0': 2, '1.2.0': 2 }, '1.1.0'],
  ['a past commit', { '1.0.0': 9, '1.1.0': 5, '1.1.1': 2, '1.1.2': 0, '1.2.0': 0 }, '1.1.1'],
  ['a stray high version', { '1.0.0': 9, '1.1.0': 2, '2019.1': 500 }, '1.1.0'],
  ['before the first release', { '1.0.0': 0 }, undefined],
  ['a newer tag that cannot be compared', { '1.0.0': 9, '1.1.0': undefined }, undefined],
])('the last release: %s', async (_, lacks, name) => {
  expect((await lastOf(lacks)).name).toBe(name)
})

test('of 2,000 tags, one round compares six, and a past commit is still found', async () => {
  const tags = (head: number) =>
    Object.fromEntries(
      Array.from({ length: 2000 }, (_, n) => [`v1.${Math.floor(n / 20)}.${n % 20}`, Math.max(0, head - n)]),
    )
  expect(await lastOf(tags(2005))).toEqual({ name: 'v1.99.19', rounds: [6] })
  expect((await lastOf(tags(1005))).name).toBe('v1.50.4')
})
