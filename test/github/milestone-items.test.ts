import { expect, test } from 'vitest'
import { systemClock } from '../../src/core/clock.js'
import { Gateway } from '../../src/github/gateway.js'

const WHEN = '2030-01-01T00:00:00Z'
const page = (nodes: unknown[]) => ({
  nodes,
  pageInfo: { hasNextPage: false, hasPreviousPage: false, startCursor: null, endCursor: null },
})
const link = (number: number, nameWithOwner: string, isPrivate: boolean) => ({
  number,
  title: 'The winch',
  url: `https://git.example/${nameWithOwner}/pull/${number}`,
  state: 'OPEN',
  repository: { nameWithOwner, isPrivate },
})
const blocker = {
  ...link(1, 'acme/ship', true),
  createdAt: WHEN,
  updatedAt: WHEN,
  closed: false,
  closedAt: null,
  locked: false,
  author: null,
  milestone: null,
  labels: page([]),
  owners: page([]),
  assignees: { totalCount: 0 },
  moves: page([]),
  timelineItems: page([]),
  closedByPullRequestsReferences: page([
    link(2, 'acme/ship', true),
    link(3, 'acme/vault', true),
    null,
    link(4, 'acme/dock', false),
  ]),
}

const itemsFrom = (graphql) =>
  new Gateway(0, systemClock).open({ graphql } as any, { owner: 'acme', name: 'ship' }).reader.milestoneItems

test('lists a repeated item once, without the pull requests of other private repositories', async () => {
  const graphql = async (query) => ({
    repository: { page: page(query.includes('page: issues') ? [blocker, null, blocker] : []) },
  })
  const found = await itemsFrom(graphql).outside(['P0', 'urgent'], [])
  expect(found.map(({ linkedPulls }) => linkedPulls.map(({ number }) => number))).toEqual([[2, 4]])
})

test("halves a page that exceeds GitHub's resource limits, and uses none of its partial answer", async () => {
  const sizes: number[] = []
  async function graphql(query: string, { size }) {
    const answer = (nodes: unknown[]) => ({ repository: { page: page(nodes) } })
    if (!query.includes('page: issues')) return answer([])
    sizes.push(size)
    if (size <= 25) return answer([blocker])
    const errors = [{ type: 'RESOURCE_LIMITS_EXCEEDED', message: 'Resource limits for this query exceeded.' }]
    throw Object.assign(new Error('Request failed'), { headers: {}, data: answer([null]), errors })
  }
  const found = await itemsFrom(graphql).outside(['P0'], [])
  expect([found.map(({ number }) => number), sizes]).toEqual([[1], [100, 50, 25]])
})
