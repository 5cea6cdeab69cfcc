import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { MilestoneDescriptions } from '../../core/milestone-descriptions.js'
import type { Connection } from '../client/connection.js'
import { body } from '../client/shapes.js'

const QUERY = `query MilestoneDescriptions($owner: String!, $name: String!, $from: Int!, $to: Int!) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    from: milestone(number: $from) { description }
    to: milestone(number: $to) { description }
  }
}`

const description = z
  .object({ description: body })
  .nullable()
  .transform((milestone) => milestone?.description ?? '')
const answer = z
  .object({ viewer: z.object({ login: z.string() }), repository: z.object({ from: description, to: description }) })
  .transform(({ viewer: { login }, repository }) => ({
    ...repository,
    viewer: { login, isBot: login.endsWith('[bot]') },
  }))

export function milestoneDescriptions(connection: Connection, { owner, name }: Repo): MilestoneDescriptions {
  return {
    read: (from, to) => connection.query(QUERY, { owner, name, from: from.number, to: to.number }, answer),
    async write({ number }, text) {
      const params = { owner, repo: name, number, description: text }
      await connection.write('PATCH /repos/{owner}/{repo}/milestones/{number}', params, z.unknown())
    },
  }
}
