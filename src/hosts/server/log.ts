import { type DestinationStream, destination, type Logger, levels, pino } from 'pino'
import { z } from 'zod'
import { messageOf } from '../../core/errors.js'
import { jsonInertInLogs } from '../../core/text.js'

const aboutDelivery = z.object({ event: z.object({ id: z.string() }) })

/** JSON lines, without what Probot would add to them: whole payloads, and requests with their headers and bodies. */
export function createLog(level: string, stream: DestinationStream = destination({ dest: 2, sync: true })): Logger {
  return pino(
    {
      level,
      base: undefined,
      serializers: {
        err: (error: unknown) => ({
          message: messageOf(error),
          stack: error instanceof Error ? error.stack : undefined,
        }),
      },
      hooks: {
        streamWrite: jsonInertInLogs,
        logMethod(parts, write, severity) {
          // Only Probot and Octokit log below `info`. Their messages are safe, and their fields are not.
          if (severity >= (levels.values.info ?? 0)) write.apply(this, parts)
          else
            write.call(
              this,
              { id: aboutDelivery.safeParse(parts[0]).data?.event.id },
              parts.find((part) => typeof part === 'string') ?? '',
            )
        },
      },
    },
    stream,
  )
}
