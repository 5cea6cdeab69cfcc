import { z } from 'zod'
import type { Actor } from '../../core/actor.js'
import type { Item, Pull, Writing } from '../../core/item.js'

/** GitHub shows a deleted account as null, or as this user. */
export const GHOST: Actor = { login: 'ghost', isBot: false }

const STATES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const

export const actor = z
  .object({ login: z.string(), type: z.string().optional() })
  .nullable()
  .transform((user): Actor => (user ? { login: user.login, isBot: user.type === 'Bot' } : GHOST))

export const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text))

/** GraphQL drops the `[bot]` with which REST and the config spell an App. */
export const who = z
  .object({ __typename: z.string(), login: z.string() })
  .nullable()
  .transform((user): Actor => {
    if (!user) return GHOST
    return user.__typename === 'Bot'
      ? { login: `${user.login}[bot]`, isBot: true }
      : { login: user.login, isBot: false }
  })

export const WHO = '{ __typename login }'

export const body = z
  .string()
  .nullish()
  .transform((text) => text ?? '')

export const names = z.array(z.object({ name: z.string() }).transform(({ name }) => name))
export const labelNodes = z.object({ nodes: names }).transform(({ nodes }) => nodes)
export const labelList = z.array(z.object({ name: z.string(), archived_at: z.string().nullish() }))

export const milestoneTitle = z
  .object({ title: z.string() })
  .nullish()
  .transform((milestone) => milestone?.title)

/** An issue's type, which GitHub Enterprise Server may lack. */
export const typeName = z
  .object({ name: z.string() })
  .nullish()
  .transform((type) => type?.name)

/** GraphQL's, of an issue or a pull request. */
export const itemState = z.enum(['OPEN', 'CLOSED', 'MERGED']).transform((state) => STATES[state])

/** The id of a commit or another git object, from GraphQL and from REST. */
export const oid = z.object({ oid: z.string() }).transform((object) => object.oid)
export const sha = z.object({ sha: z.string() }).transform((object) => object.sha)

const mergedAt = z.string().nullish()

const itemFields = z.object({
  number: z.number(),
  title: z.string(),
  body,
  user: actor,
  state: z.enum(['open', 'closed']),
  labels: names,
  milestone: milestoneTitle,
  type: typeName,
  merged_at: mergedAt,
  /** On a pull request seen as an issue. */
  pull_request: z.object({ merged_at: mergedAt }).nullish(),
  head: z.object({ sha: z.string() }).optional(),
})

function toItem(raw: z.output<typeof itemFields>): Item {
  return {
    number: raw.number,
    isPull: Boolean(raw.pull_request ?? raw.head),
    title: raw.title,
    body: raw.body,
    author: raw.user,
    state: (raw.merged_at ?? raw.pull_request?.merged_at) ? 'merged' : raw.state,
    labels: raw.labels,
    milestone: raw.milestone,
    type: raw.type,
  }
}

export const item = itemFields.transform(toItem)

export const pull = itemFields
  .extend({
    head: z.object({ sha: z.string() }),
    base: z.object({ sha: z.string(), ref: z.string() }),
    stack: z.object({ base: z.object({ ref: z.string() }) }).nullish(),
    changed_files: z.number(),
    draft: z.boolean().default(false),
    updated_at: time,
  })
  .transform(
    (raw): Pull => ({
      ...toItem(raw),
      headSha: raw.head.sha,
      baseRef: raw.base.ref,
      baseSha: raw.base.sha,
      trunk: raw.stack?.base.ref ?? raw.base.ref,
      changedFiles: raw.changed_files,
      isDraft: raw.draft,
      updatedAt: raw.updated_at,
    }),
  )

export const writing = z
  .object({ user: actor, body })
  .transform((raw): Writing => ({ author: raw.user, body: raw.body }))

export const blob = z.object({
  text: z.string().nullish(),
  /** Absent when the path names a directory or a submodule. */
  byteSize: z.number().optional(),
  isTruncated: z.boolean().optional(),
})

export const BLOB_FIELDS = '... on Blob { text byteSize isTruncated }'

/** A connection's nodes, less the nulls that GitHub leaves where the token may not see. */
export function nodesOf<Node>(node: z.ZodType<Node>): z.ZodType<Node[]> {
  return z.object({ nodes: z.array(node.nullable()) }).transform(({ nodes }) => nodes.filter((each) => each !== null))
}
