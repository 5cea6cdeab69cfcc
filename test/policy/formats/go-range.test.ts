import fc from 'fast-check'
import semver from 'semver'
import { expect, test } from 'vitest'
import { parseRange, parseTolerantVersion } from '../../../src/policy/formats/go-range.js'

const matches = (range: string, version: string) => parseRange(range)?.(new semver.SemVer(version))

test.each([
  ['>=1.18.0', '1.19.0-beta.2', true],
  ['>=1.19.0', '1.19.0-beta.2', false],
  ['>= 1.2.0  <1.3.0', '1.2.5', true],
  ['<1.0.0 || >1.2.0 !1.2.5', '1.2.5', false],
  ['1.2.x', '1.2.9', true],
  ['>1.2.x', '1.2.9', false],
  ['<=1.x', '1.99.0', true],
  ['>=v1.2.0', '1.2.0', undefined],
  ['>=1.2', '1.2.0', undefined],
  ['~1.2.0', '1.2.0', undefined],
  ['>=1.2.0 ||', '1.2.0', undefined],
])('%s on %s is %j', (range, version, expected) => {
  expect(matches(range, version)).toBe(expected)
})

test("agrees with npm's semver where there is no pre-release", () => {
  const version = fc.tuple(fc.nat(2), fc.nat(2), fc.nat(2)).map((parts) => parts.join('.'))
  const bound = fc.tuple(fc.constantFrom('', '=', '<', '<=', '>', '>='), version).map((parts) => parts.join(''))
  const joined = (part: fc.Arbitrary<string>, by: string) =>
    fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(by))
  fc.assert(
    fc.property(joined(joined(bound, ' '), ' || '), version, (range, candidate) => {
      expect(matches(range, candidate)).toBe(semver.satisfies(candidate, range))
    }),
  )
})

test.each([
  ['v1.30', '1.30.0'],
  [' 1.2.3-rc.1 ', '1.2.3-rc.1'],
  ['latest', undefined],
])('the value %j is %j', (text, expected) => {
  expect(parseTolerantVersion(text)?.version).toBe(expected)
})
