import { expect, test } from 'vitest'
import { describeRequest } from '../../../sandbox/exchange.js'
import { chooseReviewers } from '../../../src/features/review/owners/reviewers.js'
import { startBot } from '../../support/bot.js'

const API = [['ann', 'bob'], ['root']]
const DOCS = [['dora'], ['root']]

test.each<[string, string[][][], object, string[]]>([
  ['the nearest, however busy', [DOCS], { wanted: 1 }, ['dora']],
  ['among equals, the least busy', [API], { wanted: 1 }, ['bob']],
  ['a near owner of each part', [API, DOCS], { wanted: 2 }, ['bob', 'dora']],
  ['for one place, whoever covers it all', [API, DOCS], { wanted: 1 }, ['root']],
  ['the next nearest, to fill the places', [API], { wanted: 5 }, ['bob', 'ann', 'root']],
  ['those above, if the nearest are out', [DOCS], { wanted: 1, excluded: ['dora'] }, ['root']],
  ['only what those already asked leave', [API, DOCS], { wanted: 2, present: ['ann', 'guest'] }, ['dora']],
  ['nobody where there are no owners', [[]], { wanted: 2 }, []],
])('it chooses %s', (_, paths, choice, chosen) => {
  const owners: any = paths.map((byNearness) => ({ byNearness }))
  const openRequests = new Map(Object.entries({ ann: 3, bob: 1, dora: 9 }))
  expect(chooseReviewers(owners, { wanted: 1, present: [], excluded: [], openRequests, seed: 1, ...choice })).toEqual(
    chosen,
  )
})

async function start(request = 1, files: any = { 'api/OWNERS': 'approvers: [pat, ann]\nreviewers: [bob]' }) {
  const roles = { pat: 'write', ann: 'write', bob: 'write', rosa: 'read' } as const
  const bot = await startBot({ config: `review: { enabled: true, request: ${request} }`, files, roles })
  const open = async (details = {}) => {
    const pull = bot.repo.openPull('pat', { title: 'Mend', files: { 'api/a': 'a' }, ...details })
    await bot.deliver()
    return pull
  }
  return { ...bot, open }
}

test('owners are asked by turns, and never the author', async () => {
  const { open } = await start()
  const pulls = [await open(), await open(), await open(), await open()]
  expect(pulls.flatMap(({ reviewers }) => reviewers).sort()).toEqual(['ann', 'ann', 'bob', 'bob'])
})

test('a draft waits, nobody is asked twice, and whoever was removed stays so', async () => {
  const { open, deliver } = await start(2)
  const pull = await open({ draft: true })
  const after = async (act) => (act(), await deliver(), pull.reviewers)
  expect(await after(() => (pull.requestReview('pat', 'ann'), pull.withdrawRequest('pat', 'ann')))).toEqual([])
  expect(await after(() => pull.setDraft('pat', false))).toEqual(['bob'])
  pull.withdrawRequest('maya', 'bob')
  pull.setDraft('pat', true)
  expect(await after(() => pull.setDraft('pat', false))).toEqual([])
})

test('an owner asked with /cc takes a place, and with no request /cc is all', async () => {
  expect((await (await start(1)).open({ body: '/cc @ann' })).reviewers).toEqual(['ann'])
  expect((await (await start(0)).open({ body: '/cc @maya' })).reviewers).toEqual(['maya'])
})

test('someone who has left, or whom GitHub refuses, gives way to the next', async () => {
  const files = { OWNERS: 'approvers: [bob]', 'api/OWNERS': 'approvers: [gone, ann, rosa]' }
  const { sandbox, repo, open } = await start(2, files)
  sandbox.network.fault = (request) => {
    if (describeRequest(request).includes('requested_reviewers')) delete repo.roles.rosa
  }
  expect((await open()).reviewers).toEqual(['ann', 'bob'])
})

test("a team's members are asked, if they have write access", async () => {
  const { repo, open } = await start(3, { CODEOWNERS: '* @acme/deck' })
  repo.owner.teams.deck = ['rosa', 'Ann', 'pat']
  expect((await open()).reviewers).toEqual(['ann'])
})

test('one whose opening went unheard gets its reviewers from the recheck', async () => {
  const { repo, pending, recheck } = await start(2)
  const pull = repo.openPull('pat', { title: 'Mend', files: { 'api/a': 'a' } })
  pending.length = 0
  await recheck()
  expect(pull.reviewers.toSorted()).toEqual(['ann', 'bob'])
})
