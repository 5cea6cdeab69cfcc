import { readFileSync } from 'node:fs'
import semver from 'semver'
import { expect, test } from 'vitest'

const read = (name: string) => JSON.parse(readFileSync(new URL(`../${name}`, import.meta.url), 'utf8'))

// The `@octokit/*` packages are pinned for this: their next versions bring in content-type 3, which asks for Node 22.
// They are dependencies rather than overrides, which would not reach those who install Plimsoll.
test('npm has no engine to warn of on the oldest Node that is supported', () => {
  const oldest = semver.minVersion(read('package.json').engines.node)!
  const unmet = Object.entries<any>(read('package-lock.json').packages)
    .filter(([, { optional, engines }]) => !optional && !semver.satisfies(oldest, engines?.node ?? '*'))
    .map(([path]) => path)
  expect(unmet).toEqual([])
})
