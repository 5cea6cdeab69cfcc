import { createHmac, randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { repliesOn, startStory } from '../support/story.js'

async function start() {
  const story = await startStory()
  const { sandbox, repo, server } = story
  const item = repo.openIssue('rita', { title: 'It leaks' })
  item.comment('tom', 'PLACEHOLDER')
  const template = JSON.parse(sandbox.webhooks.deliveries.at(-1)!.body)
  const sign = (body: string) => `sha256=${createHmac('sha256', sandbox.webhooks.secret).update(body).digest('hex')}`
  const post = async (body: string, headers = {}) => {
    const usual = {
      'x-github-event': 'issue_comment',
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': sign(body),
    }
    return (
      await fetch(`${server.url}/api/github/webhooks`, { method: 'POST', body, headers: { ...usual, ...headers } })
    ).status
  }
  const saying = (text: string) => JSON.stringify(template, null, 3).replace('PLACEHOLDER', text)
  return { ...story, item, post, sign, saying }
}

test('the signature covers the bytes as sent, and one changed byte is refused', async () => {
  const { sandbox, item, post, sign, saying } = await start()
  const body = saying('🚢 \\u001B\\n/kind bug')
  expect(await post(saying('/close'), { 'x-hub-signature-256': sign(saying('/clone')) })).toBe(401)
  expect(await post(saying('/close'), { 'x-hub-signature-256': '' })).toBe(401)
  expect(await post(body)).toBe(202)
  await sandbox.until(() => item.labelNames.includes('kind/bug'))
  expect(item.state).toBe('open')
})

test('odd payloads and repeats are dropped, and the server goes on', async () => {
  const { sandbox, server, item, post, saying } = await start()
  const odd = [
    post('{"action":"created"}'),
    post('not JSON'),
    post('null'),
    post('{}', { 'x-github-event': 'new_thing' }),
  ]
  expect(await Promise.all(odd)).toEqual([202, 202, 202, 202])
  for (const _ of [1, 2]) await post(saying('/area none'), { 'x-github-delivery': 'same' })
  await post(saying('/kind bug'))
  await sandbox.until(() => item.labelNames.includes('kind/bug'))
  expect(repliesOn(item)).toHaveLength(1)
  expect([(await fetch(`${server.url}/healthz`)).status, (await fetch(`${server.url}/other`)).status]).toEqual([
    200, 404,
  ])
})

test("an item's commands run in the order they came, though GitHub is slow", async () => {
  const { sandbox, item } = await start()
  sandbox.network.latencyMs = 10
  for (const body of ['/priority backlog', '/close', '/priority critical-urgent', '/reopen']) item.comment('tom', body)
  await sandbox.until(() => repliesOn(item).length === 2)
  expect([item.labelNames, item.state]).toEqual([['priority/critical-urgent'], 'open'])
})
