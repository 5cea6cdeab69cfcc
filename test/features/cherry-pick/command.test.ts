import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { signatureOf } from '../../../sandbox/git.js'
import { startBot } from '../../support/bot.js'
import { backportsIn, branchesOf, fixToPick, hull, NOTE } from '../../support/cherry-pick.js'
import { Repository } from '../../support/repository.js'
import { repliesOn } from '../../support/story.js'

const ASK = '/cherry-pick release-1'
const BRANCH = 'cherry-pick-1-to-release-1'

async function start(config?: string) {
  const bot = await startBot({ config })
  const { sandbox, repo } = bot
  const pull = fixToPick(sandbox, repo)
  const quietly = <T>(act: () => T) => sandbox.daysAgo(0, act)
  return {
    ...bot,
    pull,
    quietly,
    merged: (method?) => quietly(() => pull.merge('maya', method)),
    ask: async (body = ASK, login = 'maya') => (await bot.say(pull, login, body)).join('\n---\n'),
    picked: () => repo.git.log(`release-1..${BRANCH}`),
    mergeAndHear: async () => {
      const before = repliesOn(pull).length
      pull.merge('maya')
      await bot.deliver()
      return repliesOn(pull).slice(before)
    },
    clone: () => {
      const clone = Repository.create()
      clone.git('remote', 'add', 'origin', repo.git.directory)
      clone.git('config', 'user.name', 'maya')
      clone.git('config', 'user.email', 'maya@example.com')
      return clone
    },
  }
}

describe('after the merge', () => {
  test.each([
    ['merge', ['rita', 'sam'], (sha) => ['-m', '1', sha]],
    ['squash', ['rita'], (sha) => [sha]],
    ['rebase', ['rita', 'sam'], (sha) => [`${sha}~2..${sha}`]],
  ] as const)(
    'a %s that GitHub does not sign gives the tree and the authors that git gives',
    async (method, authors, revisions) => {
      const { repo, merged, ask, picked, clone } = await start()
      repo.signsCommits = false
      const sha = merged(method)
      expect(await ask()).toBe('@maya The cherry-pick to `release-1` is #2.')

      const local = clone()
      local.git('fetch', 'origin')
      local.git('switch', 'release-1')
      local.git('cherry-pick', '-x', ...revisions(sha))
      expect(picked().at(-1)?.tree).toBe(local.git('rev-parse', 'HEAD^{tree}'))
      expect(picked().map(({ author }) => author.name)).toEqual(authors)
      for (const { author, message } of picked()) {
        expect(author).toEqual(repo.git.show(/\(cherry picked from commit (\w+)\)$/.exec(message)![1]!).author)
      }
      const sourceless = (message) => message.replace(/commit \w+/, '')
      const last =
        method === 'merge'
          ? 'Rename the mast\n\nSigned-off-by: sam\n(cherry picked from )'
          : local.git('log', '-1', '--format=%B')
      expect(sourceless(picked().at(-1)?.message)).toBe(sourceless(last))
      expect(branchesOf(repo)).toEqual([BRANCH, 'main', 'release-1'])
    },
  )

  test.each([
    ['a conventional name', '', 'v1.4'],
    ['the config', 'release: { milestones: { release-1: Patches } }', 'Patches'],
    ['nothing under a freeze', 'release: { freeze: { milestone: v1.4, branches: [release-1] } }', undefined],
  ])('the new pull request is assigned, and takes a milestone from %s', async (_, config, title) => {
    const { repo, merged, ask, quietly } = await start(config)
    for (const each of ['Patches', 'v1.4']) quietly(() => repo.createMilestone('maya', each))
    merged()
    await ask()
    const [backport] = backportsIn(repo)
    expect([backport?.milestone?.title, backport?.assignees]).toEqual([title, ['maya']])
  })

  test('the new pull request links the old, and has its note and kind', async () => {
    const { repo, merged, ask } = await start()
    merged()
    await ask('/cherrypick `release-1`')
    const [backport] = backportsIn(repo)
    expect(backport).toMatchObject({
      title: '[release-1] Mend the hull',
      body: `<!-- plimsoll:v1 cherry-pick of=1 -->\nCherry pick of #1 on release-1.\n\n${NOTE}`,
      baseRef: 'release-1',
      labelNames: ['kind/bug'],
    })
  })

  test('it keeps a kind that its title would not have earned', async () => {
    const { repo, merged, ask, deliver } = await start('labels: { titles: { kind/bug: [fix] } }')
    merged()
    await ask()
    const [backport] = backportsIn(repo)
    backport?.push('maya', { VERSION: '1.1\n' })
    await deliver()
    expect(backport?.labelNames).toEqual(['kind/bug'])
  })

  test('each branch has its own outcome, in one reply', async () => {
    const { repo, quietly, merged, ask } = await start()
    quietly(() => repo.push('maya', { hull: hull({ 4: 'rotten' }) }, 'release-0'))
    const sha = merged('squash')
    quietly(() => repo.push('maya', { VERSION: '2\n' }, 'release-2'))
    const reply = await ask('/cherry-pick release-0, release-1 relaese-1\n/cherry-pick release-2 release-1 main a..b')
    expect(reply.replace(sha, 'SHA')).toMatchInlineSnapshot(`
"@maya

- \`/cherry-pick release-0, release-1 relaese-1\`: There is no branch \`relaese-1\`. Did you mean \`release-1\`, \`release-0\` or \`release-2\`?
- \`/cherry-pick release-2 release-1 main a..b\`: \`main\` is this pull request's own base. \`a..b\` is not a valid branch name.
- The cherry-pick to \`release-0\` has conflicts. To make it by hand:

  \`\`\`sh
  git fetch origin
  git switch --no-track -c cherry-pick-1-to-release-0 origin/release-0
  git cherry-pick -x SHA
  # After a conflict: mend the files, git add them, and git cherry-pick --continue
  git push -u origin cherry-pick-1-to-release-0
  \`\`\`
- The cherry-pick to \`release-1\` is #2.
- \`release-2\` already has this change, so there is nothing to pick."
`)
    expect(branchesOf(repo)).toEqual([BRANCH, 'main', 'release-0', 'release-1', 'release-2'])
  })

  test("a conflict's commands work in a shell, whatever the branch is called", async () => {
    const { repo, quietly, merged, ask, clone } = await start()
    const target = "v1/it's-$HOME;`id`&@all"
    quietly(() => repo.push('maya', { hull: hull({ 4: 'rotten' }) }, target))
    merged()
    const [fetch, change, pick, , push] = /```sh\n(.*)\n```/s.exec(await ask(`/cherry-pick ${target}`))![1]!.split('\n')
    expect(branchesOf(repo)).toEqual(['main', 'release-1', target])

    const mend = 'git checkout --theirs hull && git add hull && GIT_EDITOR=true git cherry-pick --continue'
    const script = [fetch, change, `${pick} || { ${mend}; }`, push].join('\n')
    execFileSync('sh', ['-ec', script], { cwd: clone().path, env: { PATH: process.env.PATH }, stdio: 'pipe' })
    expect(repo.git.log(`${target}..cherry-pick-1-to-${target}`).map(({ author }) => author.name)).toEqual([
      'rita',
      'sam',
    ])
  })

  test.each(['merge', 'rebase'])('a conflict that a later commit undoes is none, after a %s', async (method) => {
    const { pull, quietly, merged, ask, picked, repo } = await start()
    quietly(() => pull.push('sam', { hull: hull({ 0: 'oops', 4: 'patched' }) }, 'Slip'))
    quietly(() => pull.push('sam', { hull: hull({ 4: 'patched' }) }, 'Undo'))
    merged(method)
    await ask()
    expect(picked().map(({ author, message }) => [author.name, message.split('\n(cherry')[0]])).toEqual([
      [
        'plimsoll[bot]',
        'Mend the hull (#1)\n\nCo-authored-by: sam <sam@example.com>\nSigned-off-by: sam\nCo-authored-by: rita <rita@example.com>',
      ],
    ])
    expect(repo.git.read(BRANCH, 'hull')?.toString()).toBe(hull({ 0: 'old paint', 4: 'patched' }))
  })

  test('a pull request that merged its base in brings none of the base along', async () => {
    const { pull, quietly, merged, ask, repo } = await start()
    const { git } = repo
    const [parents, by] = [[pull.headSha, git.resolve('main')!], signatureOf('rita', Date.now())]
    const tree = git.mergeTree(pull.headSha, 'main')!
    quietly(() => pull.moveTo('rita', git.store({ tree, parents, author: by, committer: by, message: 'Merge main' })))
    merged()
    await ask()
    expect(backportsIn(repo)[0]?.files.map(({ filename }) => filename)).toEqual(['hull', 'logo', 'spar'])
    expect(git.read(BRANCH, 'hull')?.toString()).toBe(hull({ 0: 'old paint', 4: 'patched' }))
  })

  test('asking again links the same pull request, unless that was closed unmerged', async () => {
    const { repo, merged, ask, quietly } = await start()
    merged()
    expect([await ask(), await ask()]).toEqual(Array(2).fill('@maya The cherry-pick to `release-1` is #2.'))
    quietly(() => backportsIn(repo)[0]?.close('maya'))
    expect(await ask()).toContain('is #3.')
    quietly(() => backportsIn(repo)[1]?.merge('maya'))
    expect(await ask()).toContain('is #3, which has merged.')
  })

  test.each([
    ['has conflicts', hull({ 0: 'old paint', 4: 'rotten' })],
    ['already has this change', hull({ 0: 'old paint', 4: 'patched' })],
  ])('after one was closed unmerged, asking again finds that the branch %s by now', async (reply, text) => {
    const { repo, merged, ask, quietly } = await start()
    merged('squash')
    await ask()
    quietly(() => {
      backportsIn(repo)[0]?.close('maya')
      repo.push('maya', { hull: text, mast: null, spar: 'tall\n', logo: Buffer.from([0, 1]) }, 'release-1')
    })
    expect(await ask()).toContain(reply)
    expect(branchesOf(repo)).toEqual(['main', 'release-1'])
  })

  test.each([BRANCH, 'plimsoll-scratch-1-to-release-1'])("a person's branch called %s is left alone", async (name) => {
    const { repo, merged, ask, quietly } = await start()
    merged()
    const tip = quietly(() => repo.push('maya', { mine: 'precious\n' }, name))
    expect(await ask()).toContain(`needs the branch \`${name}\`, which holds someone else's commits`)
    expect([repo.git.resolve(name), branchesOf(repo).length, backportsIn(repo)]).toEqual([tip, 3, []])
  })

  test('so is the scratch branch, if someone pushes to it between two merges', async () => {
    const { sandbox, repo, merged, ask, quietly } = await start()
    merged()
    const scratch = 'plimsoll-scratch-1-to-release-1'
    let merges = 0
    sandbox.network.fault = ({ url }) => {
      if (url.pathname.endsWith('/merges') && ++merges === 2) quietly(() => repo.push('maya', { mine: 'x' }, scratch))
      return undefined
    }
    for (const reply of [await ask(), await ask()]) expect(reply).toContain("holds someone else's commits")
    expect(repo.git.read(scratch, 'mine')?.toString()).toBe('x')
  })

  test.each([
    ['contents', "needs `contents: write`. The App's owner can set **Contents** to **Read and write**"],
    ['workflows', "needs `workflows: write`. The App's owner can set **Workflows**"],
    ['pull-creation', 'turn on **Allow GitHub Actions to create and approve pull requests**'],
  ] as const)('without %s it says what to grant, and works once that is done', async (lack, advice) => {
    const { repo, pull, merged, ask, quietly } = await start()
    quietly(() => {
      pull.push('rita', { '.github/workflows/ci.yml': 'on: push\n' })
      merged()
      repo.push('maya', { '.github/workflows/ci.yml': 'on: pull_request\n' })
    })
    repo.withheld.add(lack)
    expect(await ask()).toContain(advice)
    expect(branchesOf(repo)).toEqual(['main', 'release-1'])
    repo.withheld.clear()
    expect(await ask()).toContain('is #2.')
  })
})

describe('before the merge', () => {
  test('it promises, and the merge keeps the promise, wherever it was asked', async () => {
    const { repo, pull, ask, quietly, mergeAndHear } = await start()
    quietly(() => ['release-2', 'release-3', 'gone'].map((name) => repo.push('maya', { VERSION: name }, name)))
    quietly(() => Array.from({ length: 100 }, () => pull.comment('sam', 'Nice.')))
    expect(await ask(`${ASK} gone`)).toBe('@maya Once this merges, I will cherry-pick it to `release-1` and `gone`.')
    pull.review('ada', `/cherry-pick release-2\n${ASK}`)
    quietly(() => pull.replyInThread('maya', '/cherry-pick release-3'))
    repo.git.setRef('refs/heads/gone', null)
    expect(backportsIn(repo)).toEqual([])
    expect((await mergeAndHear()).at(-1)).toMatchInlineSnapshot(`
"<!-- plimsoll:v1 cherry-picks -->
The cherry-pick to \`release-2\` is #2.

The cherry-pick to \`release-1\` is #3.

The cherry-pick to \`release-3\` is #4.

One cherry-pick was not made. There is no branch \`gone\`."
`)
  })

  test('a merge with no request costs one read', async () => {
    const { pull, ask, deliver } = await start()
    await ask('/kind bug')
    pull.merge('maya')
    expect(await deliver()).toEqual(['POST /graphql'])
  })

  test.each([
    ['someone who may not', (pull) => pull.comment('tom', ASK)],
    ['a bot', (pull) => pull.comment('lint[bot]', ASK)],
    ['an attempt to cancel', (pull) => pull.comment('maya', '/cherry-pick cancel release-1')],
    ['a quotation', (pull) => pull.comment('maya', `> ${ASK}`)],
    ['a comment edited to withdraw it', (pull) => pull.editComment('maya', pull.comment('maya', ASK), 'No.')],
    ['a dismissed review', (pull) => pull.dismissReview('ada', pull.review('maya', ASK, 'approved'))],
    ["an outsider's body that a writer tidied", (pull) => pull.editBody('maya', ASK)],
  ])('%s asks for nothing', async (_, act) => {
    const { repo, pull, quietly, mergeAndHear } = await start()
    quietly(() => act(pull))
    expect([await mergeAndHear(), backportsIn(repo)]).toEqual([[], []])
  })

  test('a promise that an invalid config breaks is told of', async () => {
    const { repo, pull, say, mergeAndHear } = await start()
    await say(pull, 'maya', ASK)
    repo.push('ada', { '.github/plimsoll.yml': 'gate: maybe' })
    expect([await mergeAndHear(), backportsIn(repo)]).toEqual([[expect.stringContaining('config is invalid')], []])
  })

  test("a line edited into someone else's comment does not count, and both times it says so", async () => {
    const { repo, pull, deliver, mergeAndHear } = await start()
    pull.editComment('maya', pull.comment('ada', 'Thanks.'), ASK)
    await deliver()
    await mergeAndHear()
    expect(repliesOn(pull)).toEqual(Array(2).fill(expect.stringContaining('someone other than its author edited')))
    expect(backportsIn(repo)).toEqual([])
  })

  test.each([
    ['commands: { cherry-pick: false }', 0],
    ['commands: { cherry-pick: { allow: [triage] } }', 1],
  ])('the merge follows %s', async (config, backports) => {
    const { repo, ask, mergeAndHear } = await start(config)
    await ask(ASK, 'tom')
    await mergeAndHear()
    expect(backportsIn(repo)).toHaveLength(backports)
  })
})

test('bad requests are told why', async () => {
  const { pull, ask, say, issue, quietly } = await start()
  expect(await ask('/cherry-pick')).toContain('It needs a branch')
  expect(await ask(ASK, 'rita')).toContain('It is for people with write access.')
  expect(await ask('/cherry-pick Release-1')).toContain('There is no branch `Release-1`. Did you mean `release-1`?')
  expect(await ask('/cherry-pick origin/release-1')).toContain('Did you mean `release-1`?')
  expect(await ask('/cherry-pick cancel release-1')).toMatch(/`: To withdraw a request, delete it or edit it out\.$/)
  expect(await ask('/cherry-pick a b c d e f g h i j k')).toContain('At most 10 branches')
  expect(await say(issue(), 'maya', ASK)).toEqual([expect.stringContaining('It is for pull requests only.')])
  quietly(() => pull.close('rita'))
  expect(await ask()).toContain('closed without being merged')
})
