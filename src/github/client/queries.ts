import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import { type Connection, isCutOff, type Params } from './connection.js'

/** Queries on one repository, each for up to a hundred things. One that GitHub cuts off is halved, for good. */
export class Queries {
  #size = 100

  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {}

  /** `build` is given how many things to ask for. */
  async ask<Answer>(
    build: (size: number) => { readonly query: string; readonly variables: Params },
    schema: z.ZodType<Answer>,
  ): Promise<Answer> {
    const { query, variables } = build(this.#size)
    const { owner, name } = this.repo
    try {
      const answer = z.object({ repository: schema })
      const canShrink = this.#size > 1
      return (await this.connection.query(query, { owner, name, ...variables }, answer, { canShrink })).repository
    } catch (error) {
      if (this.#size === 1 || !isCutOff(error)) throw error
      this.#size = Math.ceil(this.#size / 2)
      return this.ask(build, schema)
    }
  }

  /** Looks each key up by `field`, in which `$key` stands for it. What GitHub cannot find is left out. */
  async each<Node>(
    keys: readonly (string | number)[],
    { name, type, field, fragment }: Readonly<Record<'name' | 'type' | 'field' | 'fragment', string>>,
    node: z.ZodType<Node>,
  ): Promise<Node[]> {
    const found: Node[] = []
    for (let start = 0; start < keys.length; start += this.#size) {
      const nodes = await this.ask(
        (size) => {
          const variables = Object.fromEntries(keys.slice(start, start + size).map((key, index) => [`k${index}`, key]))
          const aliases = Object.keys(variables)
          const query = `query ${name}($owner: String!, $name: String!, ${aliases.map((alias) => `$${alias}: ${type}`).join(', ')}) {
            repository(owner: $owner, name: $name) {
              ${aliases.map((alias) => `${alias}: ${field.replace('$key', () => `$${alias}`)}`).join('\n')}
            }
          }
          ${fragment}`
          return { query, variables }
        },
        z.record(z.string(), node.nullable()),
      )
      found.push(...Object.values(nodes).filter((each) => each !== null))
    }
    return found
  }
}
