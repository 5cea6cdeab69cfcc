import { ROTTEN, STALE } from '../../core/labels.js'
import { labelFamily } from '../../framework/commands/label-family.js'

export const lifecycle = labelFamily({
  name: 'lifecycle',
  summary: 'Sets the one `lifecycle/*` label. A `frozen` item is never swept.',
  examples: ['/lifecycle frozen', '/remove-lifecycle stale'],
  audience: ['triage', 'robots'],
  exception: {
    who: 'anyone to remove `stale` or `rotten`',
    applies: ({ isUndo, args, config }) => {
      const isIdle = (value: string): boolean => config.labelNames.has([value, `lifecycle/${value}`], STALE, ROTTEN)
      return isUndo && (isIdle(args) || args.split(/[ ,]+/).every(isIdle))
    },
  },
  isExclusive: true,
  isClosed: true,
})
