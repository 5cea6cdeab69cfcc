import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import type { Repo } from '../../core/item.js'
import { type Client, Connection, type ConnectionOptions, type Params, type QueryOptions } from './connection.js'
import { noSuchRepository } from './failures.js'

/** The text of a query on one repository. `variables` declares those besides `$owner` and `$name`. */
export function inRepository(name: string, variables: string, selection: string): string {
  return `query ${name}($owner: String!, $name: String!${variables && `, ${variables}`}) {
    repository(owner: $owner, name: $name) { ${selection} }
  }`
}

/** The text of a query for `queryItem`, on the pull request `$number`. */
export function onPull(name: string, variables: string, selection: string): string {
  return inRepository(
    name,
    `$number: Int!${variables && `, ${variables}`}`,
    `item: pullRequest(number: $number) { ${selection} }`,
  )
}

/** On an issue or a pull request. `ofPull` is selected only of the latter. */
export function onItem(name: string, variables: string, selection: string, ofPull = ''): string {
  const either = `... on Issue { ${selection} } ... on PullRequest { ${selection} ${ofPull} }`
  return inRepository(
    name,
    `$number: Int!${variables && `, ${variables}`}`,
    `item: issueOrPullRequest(number: $number) { ${either} }`,
  )
}

/** A connection that fills one repository's owner and name into every route and query. */
export class RepoConnection extends Connection {
  constructor(
    client: Client,
    options: ConnectionOptions,
    readonly repo: Repo,
  ) {
    super(client, { ...options, scope: { owner: repo.owner, repo: repo.name } })
  }

  /** `schema` parses what is under `repository`. Rejects if the repository has gone. */
  async queryRepository<Result>(
    query: string,
    variables: Params,
    schema: z.ZodType<Result>,
    options?: QueryOptions,
  ): Promise<Result> {
    const answer = z.object({ repository: schema.nullable() })
    const { repository } = await this.query(query, { ...this.repo, ...variables }, answer, options)
    if (repository === null) throw noSuchRepository(this.repo)
    return repository
  }

  /** For a query of the form `repository { item: … }`. Rejects if the item has gone. */
  async queryItem<Result>(
    query: string,
    variables: Params & { number: number },
    schema: z.ZodType<Result>,
  ): Promise<Result> {
    const answer = z.object({ repository: z.object({ item: schema.nullable() }).nullable() })
    const item = (await this.query(query, { ...this.repo, ...variables }, answer)).repository?.item
    if (item === undefined || item === null) throw new GitHubError(`#${variables.number} was not found`, 404)
    return item
  }
}
