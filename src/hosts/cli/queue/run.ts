import type { Config } from '../../../config/schema.js'
import { systemClock } from '../../../core/clock.js'
import { count, oneLine, printableJson, shorten } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { type QueuedPull, readQueue } from '../../../features/merge/queue.js'
import { openRepository } from '../../shared/repository.js'
import { validConfig } from '../config-file.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

const TITLE_WIDTH = 50

export async function run({ env, stdout }: Terminal, name: string, flags: { format: string }): Promise<ExitCode> {
  const { reader } = openRepository(name, env)
  const config = validConfig(await loadConfig(reader))
  const queue = await readQueue(reader.merges, { config }, systemClock)
  const pulls = queue.map(({ pull, blocker }) => ({
    number: pull.number,
    ready: !blocker,
    waitingFor: blocker?.waitingFor ?? null,
  }))
  stdout.write(flags.format === 'json' ? printableJson({ pulls }) : asText(queue, config))
  return EXIT.ok
}

function asText(queue: readonly QueuedPull[], { merge }: Config): string {
  const rows = queue.map(({ pull, github, blocker }) => {
    const ready = github?.queueEntry ? 'in the merge queue' : 'ready'
    const title = shorten(oneLine(pull.title), TITLE_WIDTH).padEnd(TITLE_WIDTH)
    return `${`#${pull.number}`.padEnd(7)} ${title}  ${blocker ? `waits for ${oneLine(blocker.waitingFor)}` : ready}\n`
  })
  const total = `${count(queue.length, 'open pull request')}, ${queue.filter(({ blocker }) => !blocker).length} ready.`
  const off = merge.enabled ? '' : ' Plimsoll will merge none, since merge.enabled is off.'
  return `${rows.join('')}${rows.length > 0 ? '\n' : ''}${total}${off}\n`
}
