import { z } from 'zod'
import { actorOf } from '../../core/actor.js'
import type { MilestoneDescriptions } from '../../core/rollover-record.js'
import type { RepoConnection } from '../client/repo-connection.js'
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
  .transform(({ viewer, repository }) => ({ ...repository, viewer: actorOf(viewer.login) }))

export function milestoneDescriptions(connection: RepoConnection): MilestoneDescriptions {
  return {
    read: (from, to) => connection.query(QUERY, { ...connection.repo, from: from.number, to: to.number }, answer),
    async write({ number }, description) {
      await connection.write('PATCH /repos/{owner}/{repo}/milestones/{number}', { number, description }, z.unknown())
    },
  }
}
