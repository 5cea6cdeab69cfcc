import { z } from 'zod'
import { fullName } from '../../../core/item.js'
import type { RepoConnection } from '../../client/repo-connection.js'

const SEARCHES_AT_ONCE = 50

const hits = z.object({ issueCount: z.number(), nodes: z.array(z.object({ number: z.number() }).nullable()) })

/** Empty where there are more than a few, or where search has none. */
export async function searchMergedPulls(
  connection: RepoConnection,
  authors: readonly { readonly login: string; readonly until: string }[],
): Promise<number[][]> {
  const found: number[][] = []
  for (let start = 0; start < authors.length; start += SEARCHES_AT_ONCE) {
    const searches = authors.slice(start, start + SEARCHES_AT_ONCE).map(({ login, until }, at) => {
      return [`k${at}`, `repo:${fullName(connection.repo)} is:pr is:merged author:${login} merged:<=${until}`] as const
    })
    const declared = searches.map(([alias]) => `$${alias}: String!`)
    const fields = searches.map(
      ([alias]) =>
        `${alias}: search(type: ISSUE, query: $${alias}, first: 5) { issueCount nodes { ... on PullRequest { number } } }`,
    )
    const query = `query MergedBy(${declared.join(', ')}) { ${fields.join('\n')} }`
    const answers = await connection.query(query, Object.fromEntries(searches), z.record(z.string(), hits.nullable()))
    for (const [alias] of searches) {
      const answer = answers[alias]
      found.push(
        answer && answer.issueCount === answer.nodes.length ? answer.nodes.flatMap((node) => node?.number ?? []) : [],
      )
    }
  }
  return found
}
