import { expect, test } from 'vitest'
import { milestoneCalled } from '../../../src/hosts/cli/milestone.js'

const numbered = (...titles: string[]) => titles.map((title, index) => ({ number: index + 1, title }))

test.each([
  ['v1.13', 2],
  [' V1.13 ', 2],
  ['Next', 3],
  ['next', 4],
])('finds %j', (title, number) => {
  expect(milestoneCalled(title, numbered('v1.1', 'v1.13', 'Next', 'next')).number).toBe(number)
})

test.each([
  ['v1.3', numbered('Backlog', 'v1.13'), 'there is no milestone "v1.3": the nearest are "v1.13" and "Backlog"'],
  ['NEXT', numbered('Next', 'next'), 'there is no milestone "NEXT": the nearest are "Next" and "next"'],
  ['v1', [], 'there is no milestone "v1": the repository has none'],
])('refuses %j', (title, milestones, message) => {
  expect(() => milestoneCalled(title, milestones)).toThrow(message)
})
