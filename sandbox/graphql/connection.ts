import type { Json } from '../model.js'

export interface Paging {
  readonly first?: number | null
  readonly last?: number | null
  readonly after?: string | null
  readonly before?: string | null
}

/**
 * One page of `rows`, which are in order of id. A cursor is a row's id, so, as on GitHub, it keeps its place when
 * earlier rows leave the list.
 */
export function connection<T extends { id: number }>(rows: readonly T[], paging: Paging, node: (row: T) => Json): Json {
  const size = paging.first ?? paging.last
  if (!size || size < 1 || size > 100) throw new Error('a connection needs `first` or `last`, from 1 to 100')
  const window = rows.filter(({ id }) => id > Number(paging.after ?? 0) && id < Number(paging.before ?? Infinity))
  const shown = paging.first ? window.slice(0, size) : window.slice(-size)
  const [start, end] = [shown[0], shown.at(-1)]
  return {
    totalCount: rows.length,
    nodes: () => shown.map(node),
    pageInfo: {
      startCursor: start ? String(start.id) : null,
      endCursor: end ? String(end.id) : null,
      hasPreviousPage: start !== undefined && start !== rows[0],
      hasNextPage: end !== undefined && end !== rows.at(-1),
    },
  }
}

/** For a list that is not in order of id: its cursors are positions. */
export function listConnection<T>(values: readonly T[], paging: Paging, node: (value: T) => Json): Json {
  const rows = values.map((value, index) => ({ id: index + 1, value }))
  return connection(rows, paging, ({ value }) => node(value))
}
