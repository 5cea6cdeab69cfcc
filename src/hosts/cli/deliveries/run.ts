import { systemClock } from '../../../core/clock.js'
import { messageOf, UsageError } from '../../../core/errors.js'
import { SILENT } from '../../../core/log.js'
import type { SetAside } from '../../../core/store.js'
import { count, oneLine, printableJson, shorten } from '../../../core/text.js'
import { DEFAULT_DATABASE_URL, openStore } from '../../../store/open.js'
import { variable } from '../../shared/environment.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

const REASON_WIDTH = 300

interface DeliveriesFlags {
  readonly retry?: string
  readonly format: 'text' | 'json'
}

export async function run(terminal: Terminal, { retry, format }: DeliveriesFlags): Promise<ExitCode> {
  const print = (json: object, text: string): void => {
    terminal.stdout.write(format === 'json' ? printableJson(json) : `${text}\n`)
  }
  const url = variable(terminal.env, 'DATABASE_URL') ?? DEFAULT_DATABASE_URL
  // Whatever the store would log also fails the call.
  const store = await openStore(url, systemClock, SILENT, { mustExist: true })
  try {
    if (retry === undefined) {
      const setAside = await store.listSetAside()
      print({ deliveries: setAside.map(asJson) }, asText(setAside))
      return EXIT.ok
    }
    const id = retry.trim()
    const retried = await store.retry(id)
    const text = retried
      ? `${oneLine(id)} is back in the queue. A running server takes it within seconds.`
      : `No delivery "${oneLine(id)}" is set aside. \`plimsoll deliveries\` lists those that are.`
    print({ id, retried }, text)
    return retried ? EXIT.ok : EXIT.no
  } catch (error) {
    throw new UsageError(`DATABASE_URL: ${messageOf(error)}`)
  } finally {
    await store.close()
  }
}

function asJson({ id, name, orderingKey, receivedAt, reason }: SetAside): object {
  return {
    id,
    event: name,
    subject: orderingKey,
    receivedAt: new Date(receivedAt).toISOString(),
    reason: oneLine(reason),
  }
}

function asText(setAside: readonly SetAside[]): string {
  if (setAside.length === 0) return 'No delivery is set aside.'
  const entries = setAside.map(({ id, name, orderingKey, receivedAt, reason }) => {
    const heading = [id, new Date(receivedAt).toISOString().replace(/\.\d+/, ''), orderingKey, name].join('  ')
    return `${oneLine(heading)}\n  ${shorten(oneLine(reason), REASON_WIDTH)}\n`
  })
  const total = count(setAside.length, 'delivery is', 'deliveries are')
  return [...entries, `${total} set aside. To run one again: plimsoll deliveries --retry ID`].join('\n')
}
