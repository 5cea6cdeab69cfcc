import { z } from 'zod'

/** Part of a GraphQL list. */
export interface Page<Node> {
  readonly nodes: Node[]
  /** The next page's cursor. */
  readonly next: string | null
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }'
/** No write changes this order, so nothing shifts under the cursor. */
export const OLDEST_FIRST = 'orderBy: { field: CREATED_AT, direction: ASC }'

export const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() })

/** Less the nulls that GitHub leaves where the token may not see. */
export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return z.object({ pageInfo, nodes: z.array(node.nullable()) }).transform(({ pageInfo, nodes }) => ({
    nodes: nodes.filter((each) => each !== null),
    next: pageInfo.hasNextPage ? pageInfo.endCursor : null,
  }))
}

type FetchPage<Node> = (after: string | null) => Promise<Page<Node>>

/** Each page's nodes, fetched only when asked for. `first` is a first page that came with another query. */
export async function* eachPage<Node>(fetchPage: FetchPage<Node>, first?: Page<Node>): AsyncGenerator<Node[]> {
  for (let page = first ?? (await fetchPage(null)); ; page = await fetchPage(page.next)) {
    yield page.nodes
    if (page.next === null) return
  }
}

export async function allNodes<Node>(fetchPage: FetchPage<Node>, first?: Page<Node>): Promise<Node[]> {
  const all: Node[] = []
  for await (const nodes of eachPage(fetchPage, first)) all.push(...nodes)
  return all
}
