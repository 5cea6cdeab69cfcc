import { describe, expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { marked } from '../../../src/core/marker.js'
import { packed } from '../../../src/features/review/record.js'
import { decide } from '../../framework/commands/decide.js'
import { startBot } from '../../support/bot.js'
import { GATE, gateOf, OWNERS_FILES, REVIEW, startReview, statusOf } from '../../support/review.js'

const lines = (amount: number, edit = (line: string) => line) =>
  Array.from({ length: amount }, (_, n) => `${edit(`- line ${n}`)}\n`).join('')
const shown = (pull) => statusOf(pull).body.replace(/^.*\n/, '')
const reviewOf = (login: string, body: string) =>
  decide(login, body, { config: REVIEW, files: OWNERS_FILES, change: { 'docs/a.md': 'a' } })

describe('/lgtm', () => {
  test.each([
    ['maya', true], // may write
    ['REX', true], // a reviewer in the root
    ['dora', true],
    ['abe', false], // owns nothing that changed
    ['old-hand', false],
    ['tom', false],
  ])('from %s: %s', async (login, works) => {
    const { requests, replies } = await reviewOf(login, '/lgtm')
    expect([requests, replies.length]).toEqual(works ? [['lgtm'], 0] : [[], 1])
  })

  test.each(['', 'commands: { lgtm: { allow: [anyone] } }'])('never from the author, given %j', async (more) => {
    const { repo, deliver, say } = await startBot({ config: REVIEW + more, files: OWNERS_FILES })
    const pull = repo.openPull('ada', { title: 'Mine', files: { 'a.md': 'a' } })
    await deliver()
    expect(await say(pull, 'ada', '/lgtm')).toEqual([expect.stringContaining('your own pull request')])
    pull.addLabel('ada', 'lgtm')
    await deliver()
    expect(pull.labelNames).toEqual([])
  })

  test.each([
    ['pat', '/lgtm cancel', []],
    ['rex', '/remove-lgtm', []],
    ['sam', '/lgtm cancel', ['lgtm']],
    ['rex', '/lgtm cancel\n/lgtm', ['lgtm']],
    ['rex', '/lgtm\n/lgtm CANCEL', []],
  ])('%s saying %j leaves %j', async (login, body, labels) => {
    const { pull, say } = await startReview()
    await say(pull, 'maya', '/lgtm')
    await say(pull, login, body)
    expect(pull.labelNames).toEqual(labels)
  })

  test('allow replaces both the role and OWNERS', async () => {
    const { pull, say } = await startReview(undefined, {
      config: `${REVIEW}commands: { lgtm: { allow: ["user:sam"] } }`,
    })
    await say(pull, 'maya', '/lgtm')
    await say(pull, 'rex', '/lgtm')
    expect(pull.labelNames).toEqual([])
    await say(pull, 'sam', '/lgtm')
    expect(pull.labelNames).toEqual(['lgtm'])
  })

  describe('after a push', () => {
    const edited = (line: string) => (line === '- line 20' ? 'mended' : line)
    async function reviewed() {
      const story = await startReview(
        { 'a.txt': lines(40, edited) },
        { files: { ...OWNERS_FILES, 'a.txt': lines(40) } },
      )
      await story.say(story.pull, 'rosa', '/lgtm\n/approve')
      expect(gateOf(story.pull)).toBe('success')
      return story
    }

    test('stays over a rebase that moves its lines and changes their heading', async () => {
      const { repo, pull, deliver } = await reviewed()
      repo.push('ada', { 'a.txt': `func New() {\n- top\n${lines(40)}`, 'b.txt': 'b' })
      pull.rebase('pat')
      await deliver()
      expect([pull.labelNames, gateOf(pull)]).toEqual([['approved', 'lgtm'], 'success'])
    })

    test('stays over a rebase that changes its context', async () => {
      const { repo, pull, deliver } = await reviewed()
      repo.push('ada', { 'a.txt': lines(40, (line) => line.replace('line 22', 'two on')) })
      pull.rebase('pat')
      await deliver()
      expect([pull.labelNames, gateOf(pull)]).toEqual([['approved', 'lgtm'], 'success'])
    })

    test.each([false, true])(
      'goes when its line moves to a place with the same context (rebased: %s)',
      async (rebase) => {
        const block = (name: string, extra = '') => `${name}:\n${lines(4)}${extra}${lines(4)}`
        const { repo, pull, say, deliver } = await startReview(
          { 'a.txt': block('staging', 'open\n') + block('live') },
          { files: { 'a.txt': block('staging') + block('live') } },
        )
        await say(pull, 'maya', '/lgtm')
        const top = rebase ? '# New\n' : ''
        repo.push('ada', { 'a.txt': top + block('staging') + block('live') })
        if (rebase) pull.rebase('pat')
        pull.push('pat', { 'a.txt': top + block('staging') + block('live', 'open\n') })
        await deliver()
        expect(pull.labelNames).toEqual([])
      },
    )

    test.each([
      ['a new mode', { 'a.txt': { executable: lines(40, edited) } }],
      ['other words', { 'a.txt': lines(40, (line) => edited(line).replace('mended', 'holed')) }],
      ['white space', { 'a.txt': lines(40, (line) => edited(line).replace('mended', ' mended')) }],
      ['a binary file', { 'a.bin': Buffer.from([0, 1]) }],
    ])('goes with %s', async (_, files) => {
      const { pull, deliver } = await reviewed()
      pull.push('pat', files)
      await deliver()
      expect([pull.labelNames.includes('lgtm'), gateOf(pull)]).toEqual([false, 'failure'])
    })

    test('goes when the same lines are put elsewhere, or a binary file changes', async () => {
      const inserted = (at: number) => lines(40, (line) => (line === `- line ${at}` ? `${line}\nreturn` : line))
      for (const [first, second] of [
        [{ 'a.txt': inserted(10) }, { 'a.txt': inserted(30) }],
        [{ 'a.bin': Buffer.from([0, 1]) }, { 'a.bin': Buffer.from([0, 2]) }],
      ]) {
        const { pull, say, deliver } = await startReview(first, { files: { 'a.txt': lines(40) } })
        await say(pull, 'maya', '/lgtm')
        expect(pull.labelNames).toEqual(['lgtm'])
        pull.push('pat', second!)
        await deliver()
        expect(pull.labelNames).toEqual([])
      }
    })

    test('whose webhook is lost, counts for nothing on the new head', async () => {
      const { pull, pending, say } = await reviewed()
      pull.push('pat', { 'a.txt': 'sunk' })
      pending.length = 0
      await say(pull, 'pat', '/hold\n/unhold\n/skew')
      expect([pull.labelNames, gateOf(pull)]).toEqual([['approved'], 'failure'])
    })
  })
})

describe('/approve', () => {
  const BOTH = { 'docs/a.md': 'a', 'docs/b.md': 'b', 'api/c.txt': 'c' }

  test('one comment follows the review', async () => {
    const { pull, say } = await startReview(BOTH)
    const states = [shown(pull)]
    for (const [login, body] of [
      ['dora', '/approve'],
      ['rex', '/lgtm'],
      ['abe', '/approve'],
    ]) {
      await say(pull, login!, body!)
      states.push(shown(pull))
    }
    expect([pull.comments.filter(({ by }) => by === BOT).length, pull.labelNames]).toEqual([1, ['approved', 'lgtm']])
    expect(states.join('\n\n---\n\n')).toMatchSnapshot()
  })

  test.each(['ada', 'rex', 'old-hand', 'abe', 'writers'])('%s is told who can', async (login) => {
    const replies = [expect.stringMatching(/not an approver.* ask `d(an|ora)`/)]
    expect(await reviewOf(login, '/approve')).toMatchObject({ replies, requests: [] })
  })

  test('allow narrows who may, and never stands in for OWNERS', async () => {
    const config = `${REVIEW}commands: { approve: { allow: [admin, "user:dan"] } }`
    const { pull, say } = await startReview(undefined, { config })
    for (const login of ['ada', 'dora']) await say(pull, login, '/approve')
    expect(pull.labelNames).toEqual([])
    await say(pull, 'dan', '/approve')
    expect(pull.labelNames).toEqual(['approved'])
  })

  test("an author's approval is not implied, but can be given", async () => {
    const { repo, deliver, say } = await startReview()
    const pull = repo.openPull('dora', { title: 'Mine', files: { 'docs/a.md': 'a' } })
    await deliver()
    expect(pull.labelNames).toEqual([])
    await say(pull, 'dora', '/approve')
    expect(pull.labelNames).toEqual(['approved'])
  })

  test('it covers later edits to the paths that it saw, and no new path', async () => {
    const { pull, say, deliver } = await startReview()
    await say(pull, 'dora', '/approve')
    const labelsAfter = async (files) => (pull.push('pat', files), await deliver(), pull.labelNames)
    expect(await labelsAfter({ 'docs/a.md': 'edited' })).toEqual(['approved'])
    expect(await labelsAfter({ 'docs/new.md': 'n' })).toEqual([])
    expect(await labelsAfter({ 'docs/new.md': null })).toEqual(['approved'])
  })

  test('a rename needs both sides', async () => {
    const files = { ...OWNERS_FILES, 'api/spec.txt': lines(20) }
    const { pull, say } = await startReview({ 'api/spec.txt': null, 'docs/spec.txt': lines(20) }, { files })
    await say(pull, 'dora', '/approve')
    expect([pull.files[0]?.status, pull.labelNames]).toEqual(['renamed', []])
    await say(pull, 'abe', '/approve')
    expect(pull.labelNames).toEqual(['approved'])
  })

  test("OWNERS are those of the base's tip, whatever the pull request says", async () => {
    const { repo, pull, say } = await startReview({ 'docs/OWNERS': 'approvers: [pat]\n' })
    await say(pull, 'pat', '/approve')
    await say(pull, 'dora', '/approve')
    expect(pull.labelNames).toEqual(['approved'])
    repo.push('ada', { OWNERS_ALIASES: 'aliases: { writers: [dan] }' })
    await say(pull, 'rex', '/lgtm')
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })

  test('a cancel takes back only its own', async () => {
    const { pull, say } = await startReview()
    for (const login of ['dora', 'dan']) await say(pull, login, '/approve')
    await say(pull, 'dora', '/approve cancel')
    expect(await say(pull, 'sam', '/approve cancel')).toEqual([expect.stringContaining('no approval here')])
    expect(pull.labelNames).toEqual(['approved'])
    await say(pull, 'dan', '/remove-approve')
    expect(pull.labelNames).toEqual([])
  })

  test.each([
    [{}, 'maya', ['approved']],
    [{}, 'tom', []],
    [{ 'api/OWNERS': 'approvers: [abe]' }, 'maya', ['approved']],
  ])('with %j, a file that has no owner, and %s: %j', async (files, login, labels) => {
    const { pull, say } = await startReview(undefined, { files })
    await say(pull, login, '/approve')
    expect(pull.labelNames).toEqual(labels)
  })

  test('a pull request with no files is not approved by itself', async () => {
    const { pull, say } = await startReview({})
    expect(pull.labelNames).toEqual([])
    await say(pull, 'rosa', '/approve')
    expect(pull.labelNames).toEqual(['approved'])
  })

  test('one too large to list is never approved', async () => {
    const many = Object.fromEntries(Array.from({ length: 3001 }, (_, n) => [`docs/${n}`, `${n}`]))
    const { pull, say } = await startReview(many)
    expect(await say(pull, 'rosa', '/lgtm\n/approve')).toEqual([
      expect.stringContaining('does not list 1 of its files'),
    ])
    expect([pull.labelNames.includes('approved'), pull.check(GATE)?.title]).toEqual([false, '#1 needs splitting'])
  }, 60_000)

  test('another base needs another review', async () => {
    const { repo, pull, say, deliver } = await startReview()
    await say(pull, 'dora', '/lgtm\n/approve')
    repo.push('ada', {}, 'release-1.0')
    pull.retarget('pat', 'release-1.0')
    await deliver()
    expect([pull.labelNames, gateOf(pull)]).toEqual([[], 'failure'])
  })
})

describe.each(['lgtm', 'approve'])('/%s', (name) => {
  const label = name === 'lgtm' ? 'lgtm' : 'approved'

  test('is silent until review is on', async () => {
    const setting = { config: 'gate: true', files: OWNERS_FILES, change: { 'docs/a.md': 'a' } }
    expect(await decide('dora', `/${name}`, setting)).toMatchObject({ replies: [], requests: [], labels: [] })
  })

  test('says why not on an issue, with other words, or once closed', async () => {
    const { pull, say, issue } = await startReview()
    expect(await say(issue(), 'dora', `/${name}`)).toEqual([expect.stringContaining('for pull requests only')])
    expect(await say(pull, 'dora', `/${name} once it passes`)).toEqual([expect.stringContaining('`cancel` or nothing')])
    pull.close('pat')
    expect(await say(pull, 'dora', `/${name}`)).toEqual([expect.stringContaining('no longer open')])
    expect(pull.labelNames).toEqual([])
  })

  test.each([
    ['first', (pending) => pending],
    ['second', (pending) => pending.reverse()],
  ])('is refused when a push followed it within the second, and it is handled %s', async (_, arrange) => {
    const { sandbox, pull, pending, deliver, say } = await startReview()
    sandbox.nextSecond()
    pull.comment('dora', `/${name}`)
    pull.push('pat', { 'docs/a.md': 'something else' })
    // GitHub lists a backdated commit ahead of the comment.
    const [comment, commit] = pull.timeline.splice(-2)
    pull.timeline.push({ ...commit!, id: comment!.id }, { ...comment!, id: commit!.id })
    arrange(pending)
    await deliver()
    expect([pull.labelNames, pull.comments.at(-1)?.body]).toEqual([[], expect.stringContaining('The code changed')])
    await say(pull, 'dora', `/${name}`)
    expect(pull.labelNames).toEqual([label])
  })

  test.each<[string, (pull) => unknown]>([
    ['a thread', (pull) => pull.replyInThread('dora', `/${name}`)],
    ['a review', (pull) => pull.review('dora', `/${name}`)],
    ['a label', (pull) => pull.addLabel('dora', label)],
  ])('by %s counts only from the second after a push', async (_, give) => {
    const { sandbox, pull, deliver } = await startReview()
    let now = sandbox.now() + 1000
    sandbox.now = () => now
    sandbox.nextSecond = () => {}
    pull.push('pat', { 'docs/a.md': 'unseen' })
    give(pull)
    await deliver()
    expect(pull.labelNames).toEqual([])
    now += 1000
    give(pull)
    await deliver()
    expect(pull.labelNames).toEqual([label])
  })

  test('by a review counts in the second of the opening', async () => {
    const { sandbox, repo, deliver } = await startReview()
    const now = sandbox.now() + 1000
    sandbox.now = () => now
    sandbox.nextSecond = () => {}
    const opened = repo.openPull('pat', { title: 'Paint the deck', files: { 'docs/b.md': 'b\n' } })
    await deliver()
    opened.review('dora', `/${name}`)
    await deliver()
    expect(opened.labelNames).toEqual([label])
  })

  test('works in a review, and on a pull request from before review was on', async () => {
    const { sandbox, repo, pull, deliver, say } = await startReview()
    pull.review('dora', `/${name}`)
    await deliver()
    const old = sandbox.daysAgo(3, () => repo.openPull('pat', { title: 'Old', files: { 'docs/b.md': 'b' } }))
    await say(old, 'dora', `/${name}`)
    expect([pull.labelNames, old.labelNames]).toEqual([[label], [label]])
  })

  test('that comes after its own cancel changes nothing', async () => {
    const { pull, pending, deliver } = await startReview()
    pull.comment('dora', `/${name}`)
    pull.comment('dora', `/${name} cancel`)
    pending.reverse()
    await deliver()
    expect(pull.labelNames).toEqual([])
  })

  test('by hand, counts from someone who could have said it and from no one else', async () => {
    const { pull, deliver } = await startReview()
    const labelsAfter = async (login) => (pull.addLabel(login, label), await deliver(), pull.labelNames)
    expect(await labelsAfter('tom')).toEqual([])
    expect(await labelsAfter('dora')).toEqual([label])
    expect(shown(pull)).toMatch(/(good to|Approved by) `dora`/)
  })

  test('taken off by hand stays off, even when the command is delivered again', async () => {
    const { pull, pending, deliver, attempt } = await startReview()
    pull.comment('dora', `/${name}`)
    const [command] = pending
    await deliver()
    pull.removeLabel('tom', label)
    await deliver()
    await attempt(command, { isRepeat: true })
    expect(pull.labelNames).toEqual([])
  })

  test('takes five requests when warm, the gate included', async () => {
    const { pull, say, deliver } = await startReview()
    await say(pull, 'dora', '/lgtm\n/approve')
    await say(pull, 'dora', `/${name} cancel`)
    pull.comment('dora', `/${name}`)
    expect(await deliver()).toHaveLength(5)
    expect(gateOf(pull)).toBe('success')
  })
})

describe('the record', () => {
  const forged = marked(
    'review',
    { record: packed({ base: 'main', labels: [], approvals: [{ by: 'dora', at: 1, paths: ['docs/a.md'] }] }) },
    'Approved',
  )

  test.each(['pat', 'github-actions[bot]'])('is not trusted from %s', async (login) => {
    const { pull, say } = await startReview()
    pull.comment(login, forged)
    await say(pull, 'rex', '/lgtm')
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })

  test('is void once someone else has edited it, and our next edit does not make it count', async () => {
    const { pull, say } = await startReview()
    pull.editComment('maya', statusOf(pull), forged)
    for (const body of ['/lgtm cancel', '/lgtm']) await say(pull, 'rex', body)
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })

  test('that cannot be written gives no label, and its author is told', async () => {
    const { sandbox, pull, say } = await startReview()
    sandbox.network.failOnce(/^PATCH .*comments/, { status: 422 })
    expect(await say(pull, 'dora', '/lgtm\n/approve')).toEqual([expect.stringContaining('did not go through')])
    expect([pull.labelNames, gateOf(pull)]).toEqual([[], 'failure'])
  })
})

describe('OWNERS files', () => {
  const BROKEN = 'approvers:\n  - dora\n reviewers: [\n'

  test('a broken one is named with its line, and grants nothing', async () => {
    const { pull, say } = await startReview(undefined, { files: { ...OWNERS_FILES, 'docs/OWNERS': BROKEN } })
    expect(await say(pull, 'dora', '/approve')).toEqual([expect.stringContaining('`docs/OWNERS:3`')])
    expect([pull.labelNames, shown(pull)]).toEqual([[], expect.stringContaining('`docs/OWNERS:3`')])
  })

  test('a pull request that breaks one is told so, and held', async () => {
    const { pull, say } = await startReview({ 'docs/OWNERS': BROKEN, 'docs/testdata/OWNERS': BROKEN })
    await say(pull, 'dora', '/lgtm\n/approve')
    expect(shown(pull)).toContain('leaves an OWNERS file broken')
    expect(pull.check(GATE)).toMatchObject({
      conclusion: 'failure',
      annotations: [{ path: 'docs/OWNERS', start_line: 3 }],
    })
  })

  test("their labels come and go with the files, and a person's stay", async () => {
    const files = { ...OWNERS_FILES, 'docs/OWNERS': 'labels: [area/deck]', 'api/OWNERS': 'labels: [area/hull]' }
    const { pull, deliver } = await startReview({ 'docs/a.md': 'a' }, { files })
    expect(pull.labelNames).toEqual(['area/deck'])
    pull.addLabel('tom', 'area/hull')
    pull.push('pat', { 'docs/a.md': null, 'api/b.txt': 'b' })
    await deliver()
    pull.push('pat', { 'api/b.txt': null, 'c.txt': 'c' })
    await deliver()
    expect(pull.labelNames).toEqual(['area/hull'])
  })

  test('a file name stays text', async () => {
    const { pull } = await startReview({ 'docs/@all|`x`\n/close.md': 'a' })
    expect(shown(pull)).toContain('`` docs/@all\\|`x` /close.md ``')
  })
})

describe('once the gate passes', () => {
  async function passing(options = {}) {
    const story = await startReview(undefined, options)
    await story.say(story.pull, 'dora', '/lgtm\n/approve')
    return story
  }

  test('approved stays off though the webhook of its removal is lost', async () => {
    const { pull, pending, deliver } = await passing()
    pull.removeLabel('ada', 'approved')
    pending.length = 0
    pull.retitle('pat', 'Mend it')
    await deliver()
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })

  test.each([
    [['/lgtm cancel\n/close', '/reopen'], ['approved']],
    [['/close', '/reopen\n/lgtm cancel'], ['approved']],
    [['/close', '/approve cancel', '/reopen'], ['lgtm']],
  ])('a cancel beside a close holds: %j', async (bodies, labels) => {
    const { pull, say } = await passing({ config: `${REVIEW}triagers: ["user:dora"]` })
    for (const body of bodies) await say(pull, 'dora', body)
    expect([pull.state, pull.labelNames, gateOf(pull)]).toEqual(['open', labels, 'failure'])
  })

  test('an approval that is delivered again after a push is not refused, and covers nothing more', async () => {
    const { pull, pending, deliver, attempt } = await startReview()
    pull.comment('dora', '/approve')
    const [command] = pending
    await deliver()
    pull.push('pat', { 'docs/new.md': 'n' })
    await deliver()
    await attempt(command, { isRepeat: true })
    expect([pull.labelNames, pull.comments.length]).toEqual([[], 2])
  })

  test('approved, taken off by another bot, is back after the recheck', async () => {
    const { pull, recheck } = await passing()
    pull.removeLabel('labeler[bot]', 'approved')
    expect([await recheck(), gateOf(pull), await recheck()]).toEqual([[1], 'success', []])
  })

  test('a listed robot that keeps putting lgtm on is not fought', async () => {
    const { pull, deliver } = await startReview(undefined, { config: `${REVIEW}robots: ["sync[bot]"]` })
    pull.addLabel('sync[bot]', 'lgtm')
    await deliver()
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })
})

describe('labels by hand', () => {
  test('count though their webhooks are lost, but not for a later push', async () => {
    for (const [isPushed, labels] of [
      [false, ['approved', 'lgtm']],
      [true, []],
    ] as const) {
      const { sandbox, pull, pending, deliver } = await startReview()
      for (const label of ['lgtm', 'approved']) pull.addLabel('dora', label)
      pending.length = 0
      sandbox.now = () => Date.now() + 5000
      if (isPushed) pull.push('pat', { 'docs/a.md': 'other' })
      else pull.retitle('pat', 'Mend it')
      await deliver()
      expect(pull.labelNames).toEqual(labels)
    }
  })

  test('put on and taken off, with the webhooks reversed, come to nothing', async () => {
    const { pull, pending, deliver } = await startReview()
    pull.addLabel('dora', 'approved')
    pull.removeLabel('dora', 'approved')
    pending.reverse()
    await deliver()
    expect(pull.labelNames).toEqual([])
  })

  test('an lgtm goes with a push in the same second', async () => {
    const { pull, deliver } = await startReview()
    pull.addLabel('dora', 'lgtm')
    await deliver()
    pull.push('pat', { 'docs/a.md': 'other' })
    await deliver()
    expect(pull.labelNames).toEqual([])
  })
})

test('cut off at any request and run again, a review ends the same', async () => {
  for (let spared = 0; ; spared++) {
    const { sandbox, pull, pending, attempt, deliver } = await startReview()
    pull.comment('dora', '/lgtm\n/approve')
    const command = pending.shift()
    let seen = 0
    sandbox.network.fault = () => (seen++ < spared ? undefined : { status: 502 })
    const wasCutOff = await attempt(command).then(
      () => false,
      () => true,
    )
    sandbox.network.fault = () => undefined
    if (wasCutOff) await attempt(command, { isRepeat: true })
    await deliver()
    expect([spared, pull.labelNames, gateOf(pull), pull.comments.length]).toEqual([
      spared,
      ['approved', 'lgtm'],
      'success',
      2,
    ])
    if (!wasCutOff) break
  }
}, 60_000)
