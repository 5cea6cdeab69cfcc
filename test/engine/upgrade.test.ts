import { expect, test } from 'vitest'
import { BOT, timestamp } from '../../sandbox/model.js'
import { startBot } from '../support/bot.js'
import { GATE, OWNERS_FILES, OWNERS_ROLES, REVIEW } from '../support/review.js'

const CHECK = 'plimsoll/compatibility'
/** As 0.1.0 wrote them: rosa's `/lgtm` and `/approve`, and maya's acceptance of a skipped go.mod. */
const MARKERS = [
  '<!-- plimsoll:v1 review record=GwMBAESBuaW-fPOGuN0NgJocsB-Gzy0JBOICDySmwG3o8zVBekPSFxyHhj6GEwKukXrQvnhW0BAHyQMEHik0VlYVmZNEVV5Xg2VAw2HBSLIMy4HA29J13HOz_XrqN29wq8ZKT5ovP43FQR9P-0tpOG69O4Nn3hD1QBcmBf4EnhKskT_cBNrJnHRAdHgHr4R-UGmZamMElBe8cSFgJbvYSj8xCiryfyEQJnO6_AE -->',
  '<!-- plimsoll:v1 compatibility by=maya reason=it%20is%20a%20template base=main accepted=WSZ52a9MtojS8c -->',
]
const RUNS = [
  { name: 'plimsoll/merge-gate', externalId: 'v1 pull 1 572afab49437', conclusion: 'success' },
  { name: 'plimsoll/compatibility', externalId: 'v1 pull 1 4f921a08cb35', conclusion: 'neutral' },
]

const block = (name: string, extra = '') => `${name}:\n- a\n- b\n- c\n${extra}- d\n- e\n- f\n`

test.each([
  ['a recheck', undefined, ['success', 'neutral']],
  ['an empty push', {}, ['success', 'neutral']],
  ['a push that moves the line', { 'docs/a.txt': block('staging') + block('live', 'open\n') }, ['failure', 'neutral']],
  ['a push that changes the skipped file', { 'go.mod': 'require ( other' }, ['failure', 'failure']],
])('approvals and acceptances from 0.1.0, after %s', async (_, pushed, conclusions) => {
  const { sandbox, repo, deliver, recheck } = await startBot({
    config: `${REVIEW}compatibility: { enforce: true }`,
    files: { ...OWNERS_FILES, 'docs/a.txt': block('staging') + block('live') },
    roles: OWNERS_ROLES,
  })
  const pull = sandbox.daysAgo(1, () => {
    const files = { 'docs/a.txt': block('staging', 'open\n') + block('live'), 'go.mod': 'require (' }
    const opened = repo.openPull('pat', { title: 'Mend', files })
    for (const marker of MARKERS) opened.comment(BOT, `${marker}\n…`)
    for (const label of ['lgtm', 'approved', 'skew/accepted']) opened.addLabel(BOT, label)
    const at = timestamp(sandbox.now())
    const shared = { headSha: opened.headSha, by: BOT, startedAt: at, completedAt: at, annotations: [] }
    repo.checkRuns.push(...RUNS.map((run) => ({ ...run, ...shared, id: sandbox.nextId() })))
    return opened
  })
  if (pushed) pull.push('pat', pushed)
  await (pushed ? deliver() : recheck())
  expect([GATE, CHECK].map((name) => pull.check(name)?.conclusion)).toEqual(conclusions)
  expect([pull.labelNames.includes('approved'), pull.comments.length, await recheck()]).toEqual([true, 2, []])
})
