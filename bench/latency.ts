import { type Figure, percentile, timed } from './figure.js'
import { existingIssue, withWarmServer } from './rig.js'

/** Fewer than the 60 writes that the default pacing lets through at once. */
const COMMANDS = 40

/** The time from a comment to its label, one command after another. */
export function latency(): Promise<Figure[]> {
  return withWarmServer(async (rig) => {
    const samples: number[] = []
    while (samples.length < COMMANDS) {
      const issue = existingIssue(rig)
      const sample = await timed(() => {
        issue.comment('maya', '/priority backlog')
        return rig.sandbox.until(() => issue.labels.length > 0)
      })
      samples.push(sample)
      await rig.sandbox.quiet()
    }
    return [
      { name: 'Comment to label, median', value: percentile(samples, 50), unit: 'ms' },
      { name: 'Comment to label, 95th percentile', value: percentile(samples, 95), unit: 'ms' },
    ]
  })
}
