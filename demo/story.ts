import { reportCheck } from '../sandbox/ci.js'
import { BOT } from '../sandbox/model.js'
import type { NewPull, Pull } from '../sandbox/pull.js'
import { DAY } from '../src/core/clock.js'
import { LIBRARY_PATH, library, MERGING, PROJECT } from './project.js'
import { aside, heading, print, quote } from './screen.js'
import type { Demo } from './setup.js'

/** Plays the people's parts. Each wait names what the bot should do, so the demo fails if it does not. */
export async function playStory(demo: Demo): Promise<void> {
  await triage(demo)
  const pull = await breakingPull(demo)
  await sweeps(demo)
  await triageReport(demo)
  await burndown(demo)
  await merging(demo, pull)
  await draft(demo)
}

async function triage({ sandbox, repo, printActivity }: Demo): Promise<void> {
  heading('1. A maintainer triages by comment')
  print()
  const issue = repo.openIssue('ana', { title: 'Volumes fail to mount after the upgrade' })
  issue.comment('maya', 'I can reproduce this.\n/kind bug\n/priority critical-urgent\n/milestone v1.13')
  await sandbox.until(() => issue.milestone && issue.labels.length > 0)
  await printActivity()

  heading('2. A passer-by is refused, and told why')
  print()
  issue.comment('sam', '/priority backlog')
  await sandbox.until(() => issue.comments.at(-1)?.by === BOT)
  await printActivity()
}

async function breakingPull({ sandbox, repo, printActivity }: Demo): Promise<Pull> {
  heading('3. A pull request would break users')
  aside('ana removes a parameter from a function that the library exports.')
  const pull = repo.openPull('ana', {
    title: 'Simplify hoist',
    milestone: 'v1.13',
    files: { [LIBRARY_PATH]: library('sail') },
  })
  await sandbox.until(() => pull.check('plimsoll/compatibility') && pull.labels.length > 0 && pull.comments.length > 0)
  await printActivity()

  aside('ana keeps the parameter, so that old calls still work.')
  pull.push('ana', { [LIBRARY_PATH]: library('sail, slowly=None') })
  await sandbox.until(() => pull.check('plimsoll/compatibility') && pull.labels.length === 0)
  await printActivity()
  return pull
}

async function sweeps({ sandbox, repo, printActivity, plimsoll }: Demo): Promise<void> {
  heading('4. Sweeps age what is idle, and spare what a release needs')
  print()
  repo.openIssue('sam', { title: 'Make the logo bigger' })
  await printActivity()
  for (const days of [91, 31, 31]) {
    aside(`${days} days later: plimsoll sweep ${PROJECT} --apply`)
    sandbox.age(days)
    await plimsoll('sweep', PROJECT, '--apply')
    await printActivity()
  }
}

async function triageReport({ plimsoll }: Demo): Promise<void> {
  heading('5. The team asks what waits for it')
  aside("plimsoll triage 'acme/*'")
  quote(await plimsoll('triage', 'acme/*'), 2)
}

async function burndown({ sandbox, repo, printActivity }: Demo): Promise<void> {
  heading('6. The release lead asks whether v1.13 can ship')
  print()
  for (const milestone of repo.milestones.slice(0, 1)) milestone.dueOn = sandbox.now() + 7 * DAY
  const tracker = repo.openIssue('maya', { title: 'Release v1.13', labels: ['triage/accepted'], milestone: 'v1.13' })
  tracker.assign('maya', 'maya')
  tracker.comment('maya', '/burndown')
  await sandbox.until(() => tracker.comments.at(-1)?.by === BOT)
  await printActivity()
}

async function merging({ sandbox, repo, printActivity }: Demo, pull: Pull): Promise<void> {
  heading(`7. An owner approves #${pull.number}, and it merges when CI has passed`)
  aside('maya turns on review and merging.')
  repo.push('maya', MERGING, repo.defaultBranch, 'ci: merge what is approved')
  await sandbox.until(() => pull.check('plimsoll/merge-gate'))
  await printActivity()

  aside('She presses Approve while the tests are running.')
  reportCheck(repo, pull.headSha, 'unit')
  pull.review('maya', '', 'approved')
  await sandbox.until(() => pull.comments.some(({ body }) => body.includes('It will merge')))
  await printActivity()

  aside('The tests pass.')
  reportCheck(repo, pull.headSha, 'unit', 'success')
  await sandbox.until(() => pull.comments.some(({ body }) => body.includes('**Merged.**')))
  await printActivity()
}

async function draft({ sandbox, repo, printActivity, plimsoll }: Demo): Promise<void> {
  heading('8. The blocker is fixed, and Plimsoll drafts the release')
  print()
  const changes: NewPull[] = [
    { title: 'fix: mount volumes after an upgrade', body: 'Fixes #1', files: { 'mount.c': '// Mounts again.\n' } },
    { title: 'feat: retry a failed mount', files: { 'retry.c': '// Retries.\n' } },
  ]
  // As history, so that their reviews need not be played too.
  for (const details of changes) sandbox.daysAgo(0, () => repo.openPull('ana', details).merge('maya', 'squash'))
  await printActivity()
  repo.item(1)?.close('maya')
  await printActivity()

  aside(`plimsoll release ${PROJECT} --apply`)
  await plimsoll('release', PROJECT, '--apply')
  await sandbox.until(() => repo.releases.length > 0)
  await printActivity()
}
