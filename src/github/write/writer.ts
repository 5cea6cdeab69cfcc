import { z } from 'zod'
import type { CheckRun } from '../../core/check.js'
import type { CherryPickEffect, PickOutcome } from '../../core/cherry-pick.js'
import { type Clock, MINUTE } from '../../core/clock.js'
import { GitHubError, ifNotFound } from '../../core/errors.js'
import { fullName, type Item, type Milestone } from '../../core/item.js'
import type { LabelDefinition } from '../../core/labels.js'
import { isTeam, type Roster } from '../../core/people.js'
import type { CloseReason } from '../../core/plan.js'
import type { ItemRef, Writer } from '../../core/repository.js'
import { shorten } from '../../core/text.js'
import { publishCheckRun } from '../check-runs.js'
import type { Caches } from '../client/caches.js'
import type { Params } from '../client/connection.js'
import { type RepoConnection } from '../client/repo-connection.js'
import * as shapes from '../client/shapes.js'
import { withMilestone } from '../read/milestones.js'
import { Picker } from './cherry-pick/picker.js'

const ISSUE = '/repos/{owner}/{repo}/issues/{number}'
/** How far back to look for a comment that may have landed, allowing for a clock that is off. */
const LOOK_BACK = 10 * MINUTE

const logins = z.array(shapes.actor.transform(({ login }) => login))

export class GitHubWriter implements Writer {
  constructor(
    private readonly connection: RepoConnection,
    private readonly caches: Caches,
    private readonly clock: Clock,
  ) {}

  async createLabel(label: LabelDefinition): Promise<void> {
    await this.connection
      .write('POST /repos/{owner}/{repo}/labels', { ...label }, z.unknown())
      .catch(async (error: unknown) => {
        // Another item may have needed the same label a moment ago.
        if (!(error instanceof GitHubError && error.message.includes('already_exists'))) throw error
        if (await this.#isArchived(label.name))
          throw new GitHubError(`the label ${label.name} is archived: unarchive it on GitHub`, 422)
      })
    this.caches.labels.amend(fullName(this.connection.repo), (labels) => [...labels, label.name])
  }

  async #isArchived(name: string): Promise<boolean> {
    const labels = await this.connection.list('GET /repos/{owner}/{repo}/labels', {}, shapes.labelList)
    return labels.some((label) => label.archived_at && label.name.toLowerCase() === name.toLowerCase())
  }

  addLabels(number: number, labels: readonly string[]): Promise<readonly string[]> {
    return this.connection.write(`POST ${ISSUE}/labels`, { number, labels }, shapes.names)
  }

  async removeLabel(number: number, label: string): Promise<readonly string[] | undefined> {
    // A URL takes these for "this folder" and "the one above": the first would strip every label.
    if (label === '.' || label === '..')
      throw new GitHubError(`a label named ${label} can only be removed by hand`, 422)
    return this.connection
      .write(`DELETE ${ISSUE}/labels/{label}`, { number, label }, shapes.names)
      .catch(ifNotFound(undefined))
  }

  async setMilestone(number: number, milestone: Milestone | null): Promise<Item> {
    const wanted = milestone?.number ?? null
    const updated = await this.connection.write(`PATCH ${ISSUE}`, { number, milestone: wanted }, withMilestone)
    // Without the right to set a milestone, GitHub answers 200 and changes nothing.
    if ((updated.milestone?.number ?? null) !== wanted) {
      throw new GitHubError('GitHub ignored the milestone: this token may not set one', 403)
    }
    return shapes.item.parse(updated)
  }

  setTitle(number: number, title: string): Promise<Item> {
    return this.connection.write(`PATCH ${ISSUE}`, { number, title }, shapes.item)
  }

  changePeople(
    number: number,
    roster: Roster,
    change: 'add' | 'remove',
    names: readonly string[],
  ): Promise<readonly string[]> {
    const method = change === 'add' ? 'POST' : 'DELETE'
    if (roster === 'assignees') {
      const answer = z.object({ assignees: logins }).transform(({ assignees }) => assignees)
      return this.connection.write(`${method} ${ISSUE}/assignees`, { number, assignees: names }, answer)
    }
    const reviewers = names.filter((name) => !isTeam(name))
    const teams = names.filter(isTeam).map((name) => name.slice(name.indexOf('/') + 1))
    return this.connection.write(
      `${method} /repos/{owner}/{repo}/pulls/{number}/requested_reviewers`,
      { number, reviewers, team_reviewers: teams },
      z.object({ requested_reviewers: logins }).transform((pull) => pull.requested_reviewers),
    )
  }

  close(item: ItemRef, reason: CloseReason): Promise<Item> {
    return this.#update(item, { state: 'closed', ...(!item.isPull && { state_reason: reason }) })
  }

  reopen(item: ItemRef): Promise<Item> {
    return this.#update(item, { state: 'open' })
  }

  #update({ number, isPull }: ItemRef, fields: Params): Promise<Item> {
    const path = isPull ? '/repos/{owner}/{repo}/pulls/{number}' : ISSUE
    return this.connection.write(`PATCH ${path}`, { number, ...fields }, shapes.item)
  }

  async comment(number: number, body: string): Promise<void> {
    const since = new Date(this.clock.now() - LOOK_BACK).toISOString()
    await this.connection.write(`POST ${ISSUE}/comments`, { number, body }, shapes.writing, {
      findLanded: async () => {
        const recent = await this.connection.list(`GET ${ISSUE}/comments`, { number, since }, z.array(shapes.writing))
        return recent.find((comment) => comment.body.trim() === body.trim())
      },
    })
  }

  async editComment(id: number, body: string): Promise<void> {
    await this.connection.write('PATCH /repos/{owner}/{repo}/issues/comments/{id}', { id, body }, shapes.writing)
  }

  async publishStatus(context: string, { headSha: sha, conclusion, title }: CheckRun): Promise<void> {
    const status = {
      context,
      state: conclusion === 'failure' ? 'failure' : 'success',
      // GitHub refuses a status whose description has a character of four bytes, such as an emoji.
      description: shorten(title.replace(/[\u{10000}-\u{10ffff}\p{Cs}]/gu, '\ufffd'), 140),
    }
    await this.connection.write('POST /repos/{owner}/{repo}/statuses/{sha}', { sha, ...status }, z.unknown())
  }

  cherryPick(pick: CherryPickEffect): Promise<PickOutcome> {
    return new Picker(this.connection, pick).run()
  }

  publishCheck(run: CheckRun): Promise<void> {
    return publishCheckRun(this.connection, run)
  }
}
