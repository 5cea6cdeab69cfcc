import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'
import { backportsIn, branchesOf } from '../../support/cherry-pick.js'
import { repliesOn } from '../../support/story.js'

/** `blip` fails one request. `cut` fails all from there on, as if the process had died, and the event then runs again. */
test.each([
  ['comment', 'cut', 'before'],
  ['merge', 'cut', 'after'],
  ['comment', 'blip', 'after'],
] as const)(
  'on a %s, a %s %s each request in turn ends with one pull request, one reply and no stray branch',
  async (trigger, trouble, when) => {
    const { sandbox, repo, pending, attempt } = await startBot({ labels: ['kind/bug'] })
    const release = sandbox.daysAgo(1, () => repo.push('maya', { VERSION: '1\n' }, 'release-1'))
    let turn = 0
    for (let isReached = true; isReached; turn++) {
      const files = { [`fix-${turn}`]: 'mended\n' }
      const pull = sandbox.daysAgo(1, () => repo.openPull('rita', { title: 'Mend', labels: ['kind/bug'], files }))
      const acts = [() => pull.merge('maya', 'squash'), () => pull.comment('maya', '/cherry-pick release-1')]
      const [first, second] = trigger === 'comment' ? acts : acts.toReversed()
      sandbox.daysAgo(1, first as () => unknown)
      second!()
      const delivery = pending.splice(0).at(-1)

      let seen = 0
      sandbox.network.fault = ({ kind }) => {
        if (kind === 'auth') return undefined
        const place = seen++
        return place === turn ? { when } : place > turn && trouble === 'cut' ? {} : undefined
      }
      const ending = attempt(delivery)
      await (trouble === 'cut' ? ending.catch(() => undefined) : ending)
      isReached = seen > turn
      sandbox.network.fault = () => undefined
      await attempt(delivery, { isRepeat: true })

      const branch = `cherry-pick-${pull.number}-to-release-1`
      const backport = backportsIn(repo).at(-1)!
      expect([turn, backportsIn(repo).length, backport.labelNames]).toEqual([turn, turn + 1, ['kind/bug']])
      expect(repliesOn(pull)).toEqual([expect.stringContaining(`is #${backport.number}.`)])
      expect(branchesOf(repo)).toEqual([branch, 'main', 'release-1'])
      expect([repo.git.show(branch).parents, backport.files.length]).toEqual([[release], 1])
      repo.git.setRef(`refs/heads/${branch}`, null)
    }
    expect(turn).toBeGreaterThan(20)
  },
  120_000,
)
