import { expect, test } from 'vitest'
import { repliesOn, startStory } from '../support/story.js'

test('a story has settled only once the server has finished, however slow GitHub is', async () => {
  const { sandbox, repo, settled } = await startStory()
  sandbox.network.latencyMs = 30
  const issue = repo.openIssue('ana', { title: 'Leak', body: '/kind bug' })
  issue.comment('ana', '/close')
  await settled()
  expect(issue).toMatchObject({ state: 'closed', labelNames: ['kind/bug'] })
  expect(repliesOn(issue)).toHaveLength(1)
  expect(sandbox.webhooks.deliveries.filter(({ status }) => !status || status >= 300)).toEqual([])
})
