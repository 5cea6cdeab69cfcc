import { z } from 'zod'
import { isCutOff, type Params } from './connection.js'
import { inRepository, type RepoConnection } from './repo-connection.js'

/** Queries for up to a hundred things each. One that GitHub cuts off is halved, and so are all that follow. */
export class Batches {
  #size = 100

  constructor(private readonly connection: RepoConnection) {}

  /** `build` is given how many things to ask for. */
  async query<Result>(
    build: (size: number) => [query: string, variables: Params],
    schema: z.ZodType<Result>,
  ): Promise<Result> {
    try {
      return await this.connection.queryRepository(...build(this.#size), schema, { canShrink: this.#size > 1 })
    } catch (error) {
      if (this.#size === 1 || !isCutOff(error)) throw error
      this.#size = Math.ceil(this.#size / 2)
      return this.query(build, schema)
    }
  }

  /** For a query that takes its page's size as `$size`. */
  page<Result>(query: string, variables: Params, schema: z.ZodType<Result>): Promise<Result> {
    return this.query((size) => [query, { ...variables, size }], schema)
  }

  /** Looks each key up by `field`, in which `$key` stands for it. What GitHub cannot find is left out. */
  async each<Node>(
    keys: readonly (string | number)[],
    { name, type, field, fragment }: Readonly<Record<'name' | 'type' | 'field' | 'fragment', string>>,
    node: z.ZodType<Node>,
  ): Promise<Node[]> {
    const byAlias = z.record(z.string(), node.nullable())
    const found: Node[] = []
    for (let start = 0; start < keys.length; start += this.#size) {
      const nodes = await this.query((size) => {
        const variables = Object.fromEntries(keys.slice(start, start + size).map((key, index) => [`k${index}`, key]))
        const declared = Object.keys(variables).map((alias) => `$${alias}: ${type}`)
        const fields = Object.keys(variables).map((alias) => `${alias}: ${field.replace('$key', () => `$${alias}`)}`)
        return [`${inRepository(name, declared.join(', '), fields.join('\n'))} ${fragment}`, variables]
      }, byAlias)
      found.push(...Object.values(nodes).filter((each) => each !== null))
    }
    return found
  }
}
