import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import type { Item, Milestone } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import * as shapes from '../client/shapes.js'

/** Transferred, hidden and deleted. */
const GONE = [301, 404, 410]

const placed = z.looseObject({ milestone: z.looseObject({ number: z.number() }).nullable() })

/** Oldest first, an order that no edit changes. */
export async function listOpenItemsIn(connection: Connection, { number }: Milestone): Promise<Item[]> {
  const query = { milestone: number, state: 'open', sort: 'created', direction: 'asc' }
  const items = await connection.list('GET /repos/{owner}/{repo}/issues', query, z.array(shapes.item))
  // One that joins the milestone between two pages pushes another onto both.
  return [...new Map(items.map((item) => [item.number, item])).values()]
}

export async function fetchItemIfIn(
  connection: Connection,
  number: number,
  milestone: Milestone,
): Promise<Item | undefined> {
  try {
    const raw = await connection.read('GET /repos/{owner}/{repo}/issues/{number}', { number }, placed)
    return raw.milestone?.number === milestone.number ? shapes.item.parse(raw) : undefined
  } catch (error) {
    if (error instanceof GitHubError && GONE.includes(error.status)) return undefined
    throw error
  }
}
