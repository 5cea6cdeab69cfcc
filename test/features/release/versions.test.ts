import { expect, test } from 'vitest'
import { isEarlierOrClosed, isNamedFor, milestoneFor } from '../../../src/config/release-branches.js'
import { DEFAULT_CONFIG } from '../../../src/config/schema.js'
import { originalsOf } from '../../../src/features/cherry-pick/originals.js'

test.each([
  ['release-1.13', 'v1.13', true],
  ['release/v1.13', '1.13.2', true],
  ['release-1.13.0', 'v1.13', true],
  ['1.13.x', 'Release 1.13', true],
  ['v1.x', 'v1.13', true],
  ['1-13-stable', 'v1.13.0-rc.1', true],
  ['cli-release-1.13', 'v1.13', false],
  ['release/cli-1.13', 'CLI v1.13', true],
  ['release/spring-cleanup', 'Spring Cleanup', true],
  ['release-1.1', 'v1.13', false],
  ['release-1.13', 'v1.1', false],
  ['release-1.13.1', 'v1.13', false],
  ['cherry-pick-4-to-release-1.13', 'v1.13', false],
  ['main', 'v1.13', false],
])('%s is named for %s: %s', (branch, title, expected) => {
  expect(isNamedFor(branch, title)).toBe(expected)
})

test.each([
  [{ title: 'v1.9' }, { title: 'v1.13' }, true],
  [{ title: 'v1.14' }, { title: 'v1.13' }, false],
  [{ title: 'v1.14', isOpen: false }, { title: 'v1.13' }, true],
  [{ title: 'v1.14', dueOn: '2031-01-01' }, { title: 'v1.13.5', dueOn: '2031-02-01' }, false],
  [{ title: '1.13.0-rc.2' }, { title: 'v1.13' }, true],
  [{ title: 'server 1.0' }, { title: 'cli 2.0' }, false],
  [{ title: 'Backlog' }, { title: 'v1.13' }, false],
  [{ title: 'Backlog' }, { title: 'Sprint 5' }, false],
  [{ title: 'Sprint 4' }, { title: 'Sprint 5' }, true],
  [{ title: 'May', dueOn: '2031-05-01' }, { title: 'April', dueOn: '2031-04-01' }, false],
  [{ title: 'Cleanup', dueOn: '2029-01-01' }, { title: 'v1.13' }, true],
])('a blocker in %j blocks %j: %s', (other, own, expected) => {
  const usual = { isOpen: true, url: '', createdAt: 0 }
  const now = new Date('2030-01-01')
  expect(isEarlierOrClosed({ ...usual, number: 1, ...other }, { ...usual, number: 2, ...own }, now)).toBe(expected)
})

test("a branch's milestone is its next release", () => {
  const open = ['v1.14', 'v1.13.10', 'v1.13.9'].map((title, number) => ({ title, number }))
  expect(milestoneFor('release-1.13', open, DEFAULT_CONFIG)?.title).toBe('v1.13.9')
})

test.each([
  [{ body: 'Cherry pick of #12 on release-1.13.\n\nSee #3.' }, [12]],
  [{ body: 'Backports #12, acme/ship#13 and #14' }, [12, 13, 14]],
  [{ body: 'Backport of https://github.com/acme/ship/pull/12' }, [12]],
  [{ body: 'Backport of other/ship#12' }, []],
  [{ title: 'Mend it (backport #12)' }, [12]],
  [{ headRef: 'cherry-pick-12-to-release-1.13' }, [12]],
  [{ headRef: 'automated-cherry-pick-of-#12-#13-upstream-release-1.13' }, [12, 13]],
  [{ headRef: 'backport-1.13-fix', body: 'Like #12' }, []],
])('%j is a backport of %j', (pull, expected) => {
  expect(originalsOf({ title: '', body: '', ...pull }, 'acme/ship')).toEqual(expected)
})
