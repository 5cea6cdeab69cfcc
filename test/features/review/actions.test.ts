import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type ReviewAction, withActions } from '../../../src/features/review/actions.js'
import { loadOwnership } from '../../../src/features/review/owners/ownership.js'
import { emptyRecord, packed, unpacked } from '../../../src/features/review/record.js'
import { isApproved, lgtmBy, type Review } from '../../../src/features/review/review.js'

const paths = ['a/1', 'b/2']
const files = { 'a/OWNERS': 'approvers: [ann, cat]', 'b/OWNERS': 'approvers: [bob, cat]' }
const ownership = await loadOwnership(paths, async (wanted) => wanted.map((path) => files[path] ?? null))
const rights = { approvers: ['ann', 'Bob', 'cat'].map((by) => ({ by })) }
const start = {
  paths,
  ownership,
  unlisted: 0,
  diff: 'd',
  reviews: [],
  rights,
  record: emptyRecord('main'),
} as unknown as Review

const said = fc.record({
  kind: fc.constantFrom('lgtm', 'unlgtm', 'approve', 'unapprove'),
  by: fc.constantFrom('ann', 'Bob', 'cat'),
})
/** Three comments a second. */
const history = fc
  .array(said)
  .map((all) =>
    all.map((action, n) => ({ ...action, at: Math.floor(n / 3) * 1000, post: `comment-${n}` }) as ReviewAction),
  )

test('in any order, and however often each arrives, the last word of each person stands', () => {
  const deliveries = history.chain((actions) =>
    fc.tuple(fc.constant(actions), fc.shuffledSubarray([...actions, ...actions], { minLength: actions.length * 2 })),
  )
  fc.assert(
    fc.property(deliveries, ([actions, arrivals]) => {
      const end = arrivals.reduce((review, action) => {
        const next = withActions(review, [action], true)
        return { ...next, record: unpacked(packed(next.record))! }
      }, start)
      const verdict = actions.findLast(({ kind }) => kind.endsWith('lgtm'))
      const approves = (login) =>
        actions.findLast(({ kind, by }) => by === login && kind.endsWith('approve'))?.kind === 'approve'
      expect([lgtmBy(end), isApproved(end)]).toEqual([
        verdict?.kind === 'lgtm' ? verdict.by : undefined,
        approves('cat') || (approves('ann') && approves('Bob')),
      ])
    }),
  )
})

test('a record holds any path, and any other text is no record', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), fc.string(), (seen, junk) => {
      const record = { base: 'main', labels: [], approvals: [{ by: 'ann', at: 1, paths: seen }] }
      expect([unpacked(packed(record)), unpacked(junk)]).toEqual([record, undefined])
    }),
  )
})

test('a record that was stored in a comment still opens', () => {
  expect(
    unpacked(
      'G7oAAAQiuBb58DUuyUX2h06OEwgptS-gc0sCDkDythRzG8Nz1HA0Q-IXn0DoY7gqDPUxIl-yF2ErHxTSA1g1KgxKhHOCv2qhULRVhVDwV_gusF_psCO-i6bTZJpiIhlUO6luEiq0u721R7lRJlH_UCG486atTPXmHAbCPw',
    ),
  ).toEqual({
    base: 'main',
    lgtm: { by: 'rex', at: 2000, post: 'comment-2', diff: 'd' },
    approvals: [{ by: 'ann', at: 1000, post: 'comment-1', paths: ['a/1'], isWriter: false }],
    labels: ['area/hull'],
  })
})
