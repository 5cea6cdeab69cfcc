import { Octokit } from '@octokit/rest'
import type { Item } from '../sandbox/item.js'
import { BOT } from '../sandbox/model.js'
import { type Figure, percentile, timed } from './figure.js'
import { existingIssue, type Rig, withWarmServer } from './rig.js'

const ISSUES = 20
const ROUNDS = 3

/** Twenty commands on twenty issues at once, beside the same twenty writes sent at once with no bot between. */
export async function burst(): Promise<Figure[]> {
  const [bare, commands]: [number[], number[]] = [[], []]
  // A server for each round, so that the default pacing starts with a full bucket.
  for (let round = 0; round < ROUNDS; round++) {
    await withWarmServer(async (rig) => {
      commands.push(await timeToLabel(rig, async (issue) => issue.comment('maya', '/priority backlog')))
      bare.push(await timeBareCalls(rig))
    })
  }
  const floor = percentile(bare, 50)
  return [
    { name: `${ISSUES} bare API calls at once`, value: floor, unit: 'ms' },
    { name: `${ISSUES} commands at once`, value: percentile(commands, 50), unit: 'ms', budget: 2 * floor + 250 },
  ]
}

function timeBareCalls(rig: Rig): Promise<number> {
  const { sandbox, repo } = rig
  // Their echoes would keep the server busy and flatter the comparison.
  sandbox.webhooks.url = undefined
  const github = new Octokit({ baseUrl: sandbox.url, auth: sandbox.cliEnv(BOT).GITHUB_TOKEN })
  const at = { owner: repo.owner.login, repo: repo.name }
  return timeToLabel(rig, ({ number }) =>
    github.issues.addLabels({ ...at, issue_number: number, labels: ['priority/backlog'] }),
  )
}

async function timeToLabel(rig: Rig, act: (issue: Item) => Promise<unknown>): Promise<number> {
  const issues = Array.from({ length: ISSUES }, () => existingIssue(rig))
  const ms = await timed(() =>
    Promise.all([...issues.map(act), rig.sandbox.until(() => issues.every(({ labels }) => labels.length > 0))]),
  )
  await rig.settled()
  return ms
}
