import type { Item } from '../../sandbox/item.js'
import { BOT } from '../../sandbox/model.js'
import type { Figure } from '../figure.js'
import type { Deployment } from './fleet.js'
import { type Outcome, play } from './play.js'
import { timeToResume } from './resume.js'
import { type Line, writeScript } from './script.js'

const SEED = Number(process.env.BENCH_SEED ?? 1876)
const COMMANDS = 2000 * Number(process.env.BENCH_SCALE ?? 1)
const ITEMS = COMMANDS / 10

/** The same commands with and without failing calls, repeated deliveries and crashes, on each store. */
export async function faults(): Promise<Figure[]> {
  const script = writeScript(SEED, COMMANDS, ITEMS)
  const calm = await play(script, { replicas: 1 })
  if (calm.untyped > 0 || unansweredRefusals(script, calm) > 0) throw new Error('The run without faults went wrong.')

  async function measure(store: string, deployment: Deployment, resumeWithin: number): Promise<Figure[]> {
    const run = await play(script, deployment, SEED)
    const figures: Figure[] = [
      { name: 'kill -9', value: run.kills, unit: 'times' },
      { name: 'API calls failed', value: run.failedCalls, unit: 'requests' },
      { name: 'deliveries repeated', value: run.repeats, unit: 'times' },
      { name: 'items that end differently', value: countDifferences(calm, run), unit: 'items', budget: 0 },
      { name: 'comments posted twice', value: repeatedReplies(run), unit: 'times', budget: 0 },
      { name: 'refusals never answered', value: unansweredRefusals(script, run), unit: 'times', budget: 0 },
      { name: 'commands stuck or set aside', value: run.untyped + run.setAside, unit: 'times', budget: 0 },
      { name: 'interrupted work resumes', value: await timeToResume(deployment), unit: 'ms', budget: resumeWithin },
    ]
    return figures.map((figure) => ({ ...figure, name: `${store}: ${figure.name}` }))
  }

  const embedded = await measure('Embedded', { replicas: 1 }, 10_000)
  const postgres = process.env.TEST_DATABASE_URL
  if (postgres) return [...embedded, ...(await measure('PostgreSQL', { replicas: 2, postgres }, 45_000))]
  console.log('  PostgreSQL was skipped: set TEST_DATABASE_URL, or run this under .ci/with-postgres.')
  return embedded
}

function ending({ labelNames, milestone, state, stateReason }: Item): string {
  return JSON.stringify([labelNames, milestone?.title, state, stateReason])
}

/** Prints the story of each item that differs, since a run cannot be repeated to the millisecond. */
function countDifferences(calm: Outcome, run: Outcome): number {
  const expected = calm.items.map(ending)
  const differing = run.items.filter((item, index) => ending(item) !== expected[index])
  for (const item of differing) {
    console.error(`#${item.number} ended as ${ending(item)}, not ${expected[item.number - 1]}`)
    for (const entry of item.timeline) {
      const detail = 'comment' in entry ? entry.comment.body : 'label' in entry ? entry.label.name : ''
      console.error(`  ${new Date(entry.at).toISOString()} ${entry.by} ${entry.event} ${JSON.stringify(detail)}`)
    }
  }
  return differing.length
}

function repliesOn(item: Item | undefined): string[] {
  return (item?.comments ?? []).filter(({ by }) => by === BOT).map(({ body }) => body)
}

/** A reply's first line names the comment that it answers, so this also finds a second answer in other words. */
function repeatedReplies({ items }: Outcome): number {
  const markers = items.flatMap(repliesOn).map((body) => body.split('\n')[0])
  return markers.length - new Set(markers).size
}

function unansweredRefusals(script: readonly Line[], { items }: Outcome): number {
  const isAnswered = ({ item, by }: Line): boolean =>
    repliesOn(items[item]).some((body) => new RegExp(`@${by}\\b`).test(body))
  return script.filter((line) => line.isRefused && !isAnswered(line)).length
}
