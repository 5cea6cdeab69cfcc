import { z } from 'zod'
import { type Clock, MINUTE } from '../../core/clock.js'
import { GitHubError, ifNotFound } from '../../core/errors.js'
import { fullName, type Item } from '../../core/item.js'
import { isTeam } from '../../core/people.js'
import type { ItemRef, Writer } from '../../core/repository.js'
import { shorten } from '../../core/text.js'
import { publishCheckRun } from '../check-runs.js'
import type { Caches } from '../client/caches.js'
import type { Params } from '../client/connection.js'
import type { RepoConnection } from '../client/repo-connection.js'
import * as shapes from '../client/shapes.js'
import { withMilestone } from '../read/milestones.js'
import { Picker } from './cherry-pick/picker.js'
import { dequeue, merge } from './merge.js'

const ISSUE = '/repos/{owner}/{repo}/issues/{number}'
/** How far back to look for a comment that may have landed, allowing for a clock that is off. */
const LOOK_BACK = 10 * MINUTE

const logins = z.array(shapes.actor.transform(({ login }) => login))

export function githubWriter(connection: RepoConnection, caches: Caches, clock: Clock): Writer {
  async function isArchived(name: string): Promise<boolean> {
    const labels = await connection.list('GET /repos/{owner}/{repo}/labels', {}, shapes.labelList)
    return labels.some((label) => label.archived_at && label.name.toLowerCase() === name.toLowerCase())
  }

  function update({ number, isPull }: ItemRef, fields: Params): Promise<Item> {
    const path = isPull ? '/repos/{owner}/{repo}/pulls/{number}' : ISSUE
    return connection.write(`PATCH ${path}`, { number, ...fields }, shapes.item)
  }

  return {
    async createLabel(label) {
      await connection
        .write('POST /repos/{owner}/{repo}/labels', { ...label }, z.unknown())
        .catch(async (error: unknown) => {
          // Another item may have needed the same label a moment ago.
          if (!(error instanceof GitHubError && error.message.includes('already_exists'))) throw error
          if (await isArchived(label.name))
            throw new GitHubError(`the label ${label.name} is archived: unarchive it on GitHub`, 422)
        })
      caches.labels.amend(fullName(connection.repo), (labels) => [...labels, label.name])
    },

    addLabels: (number, labels) => connection.write(`POST ${ISSUE}/labels`, { number, labels }, shapes.names),

    async removeLabel(number, label) {
      // A URL takes these for "this folder" and "the one above": the first would strip every label.
      if (label === '.' || label === '..')
        throw new GitHubError(`a label named ${label} can only be removed by hand`, 422)
      return connection
        .write(`DELETE ${ISSUE}/labels/{label}`, { number, label }, shapes.names)
        .catch(ifNotFound(undefined))
    },

    async setMilestone(number, milestone) {
      const wanted = milestone?.number ?? null
      const updated = await connection.write(`PATCH ${ISSUE}`, { number, milestone: wanted }, withMilestone)
      // Without the right to set a milestone, GitHub answers 200 and changes nothing.
      if ((updated.milestone?.number ?? null) !== wanted) {
        throw new GitHubError('GitHub ignored the milestone: this token may not set one', 403)
      }
      return shapes.item.parse(updated)
    },

    setTitle: (number, title) => connection.write(`PATCH ${ISSUE}`, { number, title }, shapes.item),

    async setBody(number, body) {
      await connection.write(`PATCH ${ISSUE}`, { number, body }, shapes.item)
    },

    openIssue(title, body, findLanded) {
      const opened = shapes.item.transform(({ number }) => number)
      return connection.write('POST /repos/{owner}/{repo}/issues', { title, body }, opened, { findLanded })
    },

    changePeople(number, roster, change, names) {
      const method = change === 'add' ? 'POST' : 'DELETE'
      if (roster === 'assignees') {
        const answer = z.object({ assignees: logins }).transform(({ assignees }) => assignees)
        return connection.write(`${method} ${ISSUE}/assignees`, { number, assignees: names }, answer)
      }
      const reviewers = names.filter((name) => !isTeam(name))
      const teams = names.filter(isTeam).map((name) => name.slice(name.indexOf('/') + 1))
      return connection.write(
        `${method} /repos/{owner}/{repo}/pulls/{number}/requested_reviewers`,
        { number, reviewers, team_reviewers: teams },
        z.object({ requested_reviewers: logins }).transform((pull) => pull.requested_reviewers),
      )
    },

    close: (item, reason, originalId) =>
      update(item, { state: 'closed', ...(!item.isPull && { state_reason: reason, duplicate_issue_id: originalId }) }),
    reopen: (item) => update(item, { state: 'open' }),

    async comment(number, body) {
      const since = new Date(clock.now() - LOOK_BACK).toISOString()
      await connection.write(`POST ${ISSUE}/comments`, { number, body }, shapes.writing, {
        findLanded: async () => {
          const recent = await connection.list(`GET ${ISSUE}/comments`, { number, since }, z.array(shapes.writing))
          return recent.find((comment) => comment.body.trim() === body.trim())
        },
      })
    },

    async editComment(id, body) {
      await connection.write('PATCH /repos/{owner}/{repo}/issues/comments/{id}', { id, body }, shapes.writing)
    },

    async publishStatus(context, { headSha: sha, conclusion, title }) {
      const status = {
        context,
        state: conclusion === 'failure' ? 'failure' : 'success',
        // GitHub refuses a status whose description has a character of four bytes, such as an emoji.
        description: shorten(title.replace(/[\u{10000}-\u{10ffff}\p{Cs}]/gu, '\ufffd'), 140),
      }
      await connection.write('POST /repos/{owner}/{repo}/statuses/{sha}', { sha, ...status }, z.unknown())
    },

    cherryPick: (pick) => new Picker(connection, pick).run(),
    merge: (number, effect) => merge(connection, clock, number, effect),
    dequeue: (number, id) => dequeue(connection, number, id),
    publishCheck: (run) => publishCheckRun(connection, run),
  }
}
