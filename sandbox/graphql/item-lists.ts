import type { Item } from '../item.js'
import { type Json, sameName } from '../model.js'
import { Pull } from '../pull.js'
import type { Repository } from '../repository.js'
import { connection, listConnection, type Paging } from './connection.js'

interface Filters {
  readonly states?: readonly string[]
  /** Any of them. */
  readonly labels?: readonly string[]
  readonly since?: string
  readonly baseRefName?: string
  /** Asks for those in no milestone. */
  readonly milestone?: null
}

interface Arguments extends Paging, Pick<Filters, 'states' | 'labels' | 'baseRefName'> {
  readonly filterBy?: Filters
  readonly orderBy?: { field: string; direction: string }
}

export function stateOf(item: Item): string {
  return item instanceof Pull && item.mergeSha ? 'MERGED' : item.state.toUpperCase()
}

/** The `issues` and `pullRequests` of a repository or a milestone. */
export function itemLists(items: () => readonly Item[], itemNode: (item: Item) => Json): Json {
  const node = (item: Item): Json => withListedFields(item, itemNode(item))
  const listOf = (isPull: boolean) => (given: Arguments) => {
    const { orderBy, filterBy } = given
    const filters = { ...given, ...filterBy }
    const rows = items().filter((item) => item.isPull === isPull && passes(item, filters))
    if (orderBy?.field === 'UPDATED_AT' && orderBy.direction === 'DESC') {
      return listConnection(
        rows.toSorted((a, b) => b.updatedAt - a.updatedAt),
        given,
        node,
      )
    }
    if (orderBy && (orderBy.field !== 'CREATED_AT' || orderBy.direction !== 'ASC')) throw new Error('no such order')
    return connection(rows, given, node)
  }
  return { issues: listOf(false), pullRequests: listOf(true) }
}

/** What is only asked of an item in a list. Nothing here closes an issue but a person, so no closing has a closer. */
function withListedFields(item: Item, node: Json): Json {
  if (item instanceof Pull) return { ...node, headRefName: item.headRef, isCrossRepository: false }
  const timeline = node.timelineItems as (given: Paging) => { nodes: () => Json[] }
  const timelineItems = (given: Paging): Json => {
    const page = timeline(given)
    return { ...page, nodes: () => page.nodes().map((entry) => ({ closer: null, ...entry })) }
  }
  return { ...node, timelineItems }
}

function passes(item: Item, { states, labels, since, milestone, baseRefName }: Filters): boolean {
  return (
    (states?.includes(stateOf(item)) ?? true) &&
    (labels?.some((wanted) => item.labels.some(({ name }) => sameName(name, wanted))) ?? true) &&
    (since === undefined || item.updatedAt >= Date.parse(since)) &&
    (baseRefName === undefined || (item instanceof Pull && item.baseRef === baseRefName)) &&
    (milestone === undefined || !item.milestone)
  )
}

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?) #(\d+)/gi
const linking = new WeakMap<Repository, { readonly items: number; readonly pulls: readonly Item[] }>()

export function pullsThatClose(repo: Repository, { number }: Item): Item[] {
  // Kept, or a page of a large repository would search all of its items a hundred times.
  if (linking.get(repo)?.items !== repo.items.length) {
    linking.set(repo, { items: repo.items.length, pulls: repo.items.filter(({ isPull }) => isPull) })
  }
  return (linking.get(repo)?.pulls ?? []).filter(({ body }) =>
    [...(body?.matchAll(CLOSING) ?? [])].some(([, closed]) => Number(closed) === number),
  )
}
