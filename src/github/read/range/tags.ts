import { z } from 'zod'
import type { CommitRange } from '../../../core/range.js'
import type { TagPosition } from '../../../core/source.js'
import type { Batches } from '../../client/batches.js'
import type { Connection } from '../../client/connection.js'
import { time } from '../../client/shapes.js'

const PREFIX = 'refs/tags/'
const COMMIT = '... on Commit { oid committedDate }'

const commit = z.object({ oid: z.string().optional(), committedDate: time.optional() })
const comparedTag = z.object({
  name: z.string(),
  target: commit.extend({ target: commit.optional() }).nullable(),
  head: z.object({ aheadBy: z.number() }).nullable(),
  base: z.object({ aheadBy: z.number(), headTarget: commit }).nullable(),
})

/** This route has no pages, so it takes one request however many tags there are. */
export async function fetchTags(connection: Connection): Promise<string[]> {
  const route = 'GET /repos/{owner}/{repo}/git/matching-refs/tags'
  const refs = await connection.readLarge(route, {}, z.array(z.object({ ref: z.string() })))
  return refs.flatMap(({ ref }) => (ref.startsWith(PREFIX) ? [ref.slice(PREFIX.length)] : []))
}

export async function compareTags(
  batches: Batches,
  tags: readonly string[],
  { from, to }: CommitRange,
): Promise<(TagPosition | undefined)[]> {
  const fragment = `fragment tag on Ref {
    name
    target { ${COMMIT} ... on Tag { target { ${COMMIT} } } }
    head: compare(headRef: ${JSON.stringify(to)}) { aheadBy }
    base: compare(headRef: ${JSON.stringify(from)}) { aheadBy headTarget { ${COMMIT} } }
  }`
  const lookup = { name: 'CompareTags', type: 'String!', field: 'ref(qualifiedName: $key) { ...tag }', fragment }
  const refs = tags.map((tag) => PREFIX + tag)
  const found = new Map((await batches.each(refs, lookup, comparedTag)).map((each) => [each.name, each]))
  return tags.map((tag) => {
    const { target, head, base } = found.get(tag) ?? {}
    const { oid, committedDate } = target?.target ?? target ?? {}
    const baseTime = base?.headTarget.committedDate
    if (!oid || !head || !base || committedDate === undefined || baseTime === undefined) return undefined
    return { commit: oid, lacks: head.aheadBy, hasBase: base.aheadBy === 0, age: baseTime - committedDate }
  })
}
