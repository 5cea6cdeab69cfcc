import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LabelNames } from '../../../src/core/label-names.js'
import { netLabels, projected } from '../../../src/framework/commands/net-effect.js'

const names = new LabelNames({ 'priority/a': ['P0'] })
const label = fc.constantFrom('priority/a', 'P0', 'priority/b', 'kind/x', 'Kind/X', 'kind/y')
const effect = fc.oneof(
  label.map((name) => ({ kind: 'labels' as const, add: [name], remove: [] })),
  label.map((name) => ({ kind: 'labels' as const, add: [], remove: [name] })),
  fc
    .constantFrom('priority/a', 'priority/b')
    .map((name) => ({ kind: 'labels' as const, add: [name], remove: [], only: ['priority/'] })),
)

test('the net effect leaves any item as the effects would, one after another', () => {
  const keys = ({ labels }: any) => new Set(labels.map((name: string) => names.key(name)))
  fc.assert(
    fc.property(fc.array(label), fc.array(effect), (labels, effects) => {
      const item: any = { labels }
      expect(keys(projected(item, [netLabels(effects, names)], names))).toEqual(keys(projected(item, effects, names)))
    }),
    { numRuns: 500 },
  )
})
