import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { load } from 'js-yaml'
import { expect, test } from 'vitest'
import { PayloadError, toEvent, WEBHOOK_NAMES } from '../../src/github/webhooks/payloads.js'

const user = (login: string) => ({ login, type: 'User' })
const envelope = {
  repository: { name: 'ship', owner: { login: 'acme' }, default_branch: 'main' },
  sender: user('rita'),
}
const issue = { id: 5, number: 1, title: 'It leaks', body: '/close', user: user('rita'), state: 'open', labels: [] }

test('the manifest subscribes to exactly the webhooks that are read, but for those that only merging needs', () => {
  const manifest: any = load(readFileSync('app.yml', 'utf8'))
  expect(new Set([...manifest.default_events, 'status', 'workflow_run'])).toEqual(new Set(WEBHOOK_NAMES))
})

test("a transferred issue's commands do not run again, as anyone", () => {
  const opened = { ...envelope, action: 'opened', issue }
  expect(toEvent('issues', opened)).toHaveProperty('post.body', '/close')
  expect(toEvent('issues', { ...opened, changes: { old_issue: issue } })).not.toHaveProperty('post')
  expect(toEvent('issues', { ...opened, sender: user('ada') })).not.toHaveProperty('post')
})

test('a deletion, and an edit that changes no text, are no event', () => {
  expect(toEvent('issue_comment', { ...envelope, action: 'deleted', issue, comment: issue })).toBeUndefined()
  expect(
    toEvent('pull_request_review', { ...envelope, action: 'edited', changes: {}, pull_request: issue, review: issue }),
  ).toBeUndefined()
})

test.each([
  [{ ref: 'refs/heads/main', commits: [{ removed: ['.github/plimsoll.yaml'] }] }, true],
  [{ ref: 'refs/heads/main', forced: true, commits: [] }, true],
  [{ ref: 'refs/heads/main', commits: [{ modified: ['README.md'] }] }, false],
  [{ ref: 'refs/tags/main', commits: [{ modified: ['.github/plimsoll.yml'] }] }, false],
])('the push %j drops the cached config: %s', (push, drops) => {
  expect(toEvent('push', { ...envelope, ...push }) !== undefined).toBe(drops)
})

test.each([
  ['push', { ref: 'refs/heads/release-1', forced: true, commits: [] }, 'branch'],
  ['push', { ref: 'refs/tags/v1', forced: true, commits: [] }, undefined],
  ['team', { action: 'removed_from_repository' }, 'access'],
  ['team', { action: 'edited' }, 'access'],
  ['team', { action: 'deleted' }, 'access'],
  ['team', { action: 'created' }, undefined],
])('%s %j changes: %s', (name, payload, changed) => {
  const event = toEvent(name, { ...envelope, organization: { login: 'acme' }, ...payload })
  expect(event?.kind === 'repo' ? event.changed : event).toBe(changed)
})

test('whatever a field holds, a payload is an event, nothing, or a PayloadError', () => {
  const whole = {
    ...envelope,
    action: 'edited',
    changes: { body: { from: '' } },
    issue,
    pull_request: issue,
    comment: issue,
    review: issue,
  }
  fc.assert(
    fc.property(
      fc.constantFrom(...WEBHOOK_NAMES, 'constructor'),
      fc.constantFrom(...Object.keys(whole)),
      fc.jsonValue(),
      (name, key, value) => {
        try {
          return ['item', 'repo', undefined].includes(toEvent(name, { ...whole, [key]: value })?.kind)
        } catch (error) {
          return error instanceof PayloadError
        }
      },
    ),
    { numRuns: 500 },
  )
})
