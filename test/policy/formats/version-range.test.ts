import fc from 'fast-check'
import satisfies from 'semver/functions/satisfies.js'
import { expect, test } from 'vitest'
import { droppedMajor, pythonFloor, rangeFloor } from '../../../src/policy/formats/version-range.js'

test.each([
  ['>= v1.20-0, < 1.30', '1.20'],
  ['=>1.20.0-eks.1, != 1.22.1', '1.20'],
  ['>1.20', '1.21'],
  ['>1.20.0', '1.20'],
  ['1.20 - 1.25', '1.20'],
  ['~1.22.x || ^1.19.x-0', '1.19'],
  ['<2', '0.0'],
  ['>2 <1', undefined],
  ['latest', undefined],
])('the range %s starts at %s', (range, floor) => {
  expect(rangeFloor(range)?.join('.')).toBe(floor)
})

test.each([
  ['>3.8', '3.8'],
  ['~= 3.10.2', '3.10'],
  ['==3.11.*', '3.11'],
  ['<4,>=3', '3.0'],
  ['>=3.8, !=3.8.*, !=3.9.*, !=3.10.1', '3.10'],
  ['>=3.13.0rc1', '3.13'],
  ['~2.7 || ^3.6', '2.7'],
  ['*', '0.0'],
  ['new enough', undefined],
])("Python's %s starts at %s", (specifiers, floor) => {
  expect(pythonFloor(specifiers)?.join('.')).toBe(floor)
})

test('the dropped major is the first that semver itself no longer admits', () => {
  const alternative = fc
    .tuple(
      fc.constantFrom('^', '~', '>=', '>', '<', '<=', ''),
      fc.integer({ min: 1, max: 5 }),
      fc.constantFrom('', '.0.0', '.1'),
    )
    .map((parts) => parts.join(''))
  const range = fc.array(alternative, { minLength: 1, maxLength: 3 }).map((all) => all.join(' || '))
  const admits = (text: string, major: number) => [0, 1, 2].some((minor) => satisfies(`${major}.${minor}.0`, text))
  fc.assert(
    fc.property(range, range, (before, after) => {
      expect(droppedMajor(before, after)).toBe(
        [0, 1, 2, 3, 4, 5, 6].find((major) => admits(before, major) && !admits(after, major)),
      )
    }),
  )
})
