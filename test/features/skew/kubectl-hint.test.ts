import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'
import { KUBECTL_FORMS } from '../../support/kubectl.js'
import { repliesOn } from '../../support/story.js'

const SKEWED = KUBECTL_FORMS.short('v1.24.3', 'v1.28.9-eks-1552ad0')

test('a new issue gets one hint, even if its event comes twice or the output is pasted again', async () => {
  const { repo, pending, deliver, say } = await startBot()
  const item = repo.openIssue('rita', { title: 'It leaks', body: `<details>\n\n\`\`\`console\n${SKEWED}\`\`\`` })
  pending.push(pending[0])
  await deliver()
  await say(item, 'tom', KUBECTL_FORMS.json('v1.33.0', 'v1.28.0'))
  expect(repliesOn(item)).toHaveLength(1)
  expect(repliesOn(item)[0]).toMatchSnapshot()
})

test("a person's copy of the marker does not stand for the hint", async () => {
  const { issue, say } = await startBot()
  const item = issue()
  await say(item, 'rita', '<!-- plimsoll:v1 kubectl-hint -->\nHello')
  expect(await say(item, 'rita', `<!-- Paste it below.\n-->\n${SKEWED}`)).toHaveLength(1)
})

test.each([
  ['no output', 'rita', 'kubectl hangs', ''],
  ['a supported pair', 'rita', KUBECTL_FORMS.old('v1.27.0', 'v1.28.0'), ''],
  ['a quoted reply', 'tom', `${SKEWED.replace(/^/gm, '> ')}\n\nThanks.`, ''],
  ["a template's example", 'rita', `<!-- For example:\n${SKEWED}-->`, ''],
  ['a bot', 'scanner[bot]', SKEWED, ''],
  ['a robot', 'ci-robot', SKEWED, 'robots: [ci-robot]'],
  ['hints turned off', 'rita', SKEWED, 'compatibility: { kubectlHints: false }'],
  ['compatibility turned off', 'rita', SKEWED, 'compatibility: false'],
])('%s gets nothing, and costs no request', async (_name, login, body, config) => {
  const { issue, say, deliver } = await startBot({ config })
  const item = issue()
  await say(item, 'rita', '/retest caches the config.')
  item.comment(login, body)
  expect(await deliver()).toEqual([])
})
