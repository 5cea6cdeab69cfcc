import type { Pull } from '../sandbox/pull.js'
import type { Figure } from './figure.js'
import { type Rig, withWarmServer } from './rig.js'

const DIRECTORIES = Array.from({ length: 200 }, (_, n) => `pkg/part-${n}/internal`)
const FILES = {
  '.github/plimsoll.yml': 'review: { enabled: true }',
  OWNERS: 'approvers: [rosa]\nreviewers: [rex]',
  ...Object.fromEntries(DIRECTORIES.map((directory, n) => [`${directory}/OWNERS`, `approvers: [owner-${n % 20}]`])),
}

const gateOf = (pull: Pull): string | undefined => pull.check('plimsoll/merge-gate')?.conclusion

/** A count means nothing unless the act worked. */
async function costOf(
  { sandbox, settled }: Rig,
  act: () => unknown,
  worked: () => unknown,
): Promise<Rig['sandbox']['requests']> {
  const before = sandbox.requests.length
  act()
  await sandbox.until(worked)
  await settled()
  return sandbox.requests.slice(before)
}

export function review(): Promise<Figure[]> {
  return withWarmServer(async (rig) => {
    const { repo } = rig
    for (const login of ['rosa', 'rex']) repo.roles[login] = 'read'
    let pull: Pull
    const open = (files: Record<string, string>) =>
      costOf(
        rig,
        () => (pull = repo.openPull('ana', { title: 'Update', files })),
        () => gateOf(pull),
      )
    const say = async (login: string, body: string, gate: string): Promise<number> =>
      (
        await costOf(
          rig,
          () => pull.comment(login, body),
          () => gateOf(pull) === gate,
        )
      ).length

    await open({ 'docs/a.md': 'a' })
    await say('rosa', '/lgtm\n/approve', 'success')
    const figures: Figure[] = []
    for (const name of ['/lgtm', '/approve']) {
      await say('rosa', `${name} cancel`, 'failure')
      figures.push({
        name: `${name}, gate included`,
        value: await say('rosa', name, 'success'),
        unit: 'requests',
        budget: 5,
      })
    }
    await say('rosa', '/lgtm cancel', 'failure')
    repo.push('ana', { 'README.md': 'The base moves on.' })
    figures.push({
      name: '/lgtm from a newcomer, after the base moved',
      value: await say('rex', '/lgtm', 'success'),
      unit: 'requests',
    })

    const reads = (requests: Rig['sandbox']['requests']): number =>
      requests.filter(({ kind }) => kind === 'read').length
    const paths = DIRECTORIES.flatMap((directory) => [1, 2, 3, 4, 5].map((n) => `${directory}/${n}.txt`))
    const opening = await open(Object.fromEntries(paths.map((path) => [path, path])))
    const approving = await costOf(
      rig,
      () => pull.comment('rosa', '/lgtm\n/approve'),
      () => gateOf(pull) === 'success',
    )
    return [
      ...figures,
      { name: 'Reads to open 1,000 files in 200 directories', value: reads(opening), unit: 'requests', budget: 25 },
      { name: 'Reads to approve them', value: reads(approving), unit: 'requests', budget: 25 },
    ]
  }, FILES)
}
