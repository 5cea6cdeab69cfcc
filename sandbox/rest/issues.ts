import { found, HttpError } from '../exchange.js'
import type { Item } from '../item.js'
import { issueJson } from '../item.js'
import { type Json, type TimelineEntry, timestamp } from '../model.js'
import { milestoneJson, postJson, userJson } from '../shapes.js'
import { type Call, created, fieldsOf, invalid, itemOf, ok, page, type Routes, repoOf } from './route.js'

const NOT_ISSUE_EVENTS = ['commented', 'committed', 'reviewed']

function eventJson({ by, at, ...details }: TimelineEntry): Json {
  const event = { ...details, actor: userJson(by), created_at: timestamp(at) }
  if ('assignee' in details) {
    const assignee = userJson(details.assignee)
    return { ...event, actor: assignee, assignee, assigner: event.actor }
  }
  if (!('reviewer' in details)) return event
  const [login = '', slug] = details.reviewer.split('/')
  return { ...event, ...(slug ? { requested_team: { slug } } : { requested_reviewer: userJson(login) }) }
}

function commentBody(call: Call): string {
  const { body } = fieldsOf<{ body: string }>(call, 'body')
  if (!body || body.length > 65_536) throw invalid('body')
  return body
}

export function setState(item: Item, { caller }: Call, state?: string, reason?: string): void {
  if (state === 'closed') item.close(caller.login, reason)
  if (state === 'open') item.reopen(caller.login)
}

export const issueRoutes: Routes = {
  'GET /repos/:owner/:repo/labels': (call) => page(call, repoOf(call).labels),

  'POST /repos/:owner/:repo/labels': (call) => {
    const repo = repoOf(call)
    const { name, color, description } = fieldsOf<Record<string, string>>(call, 'name', 'color', 'description')
    if (!name || name.length > 50) throw invalid('name')
    if (repo.label(name)) throw invalid('name', 'already_exists')
    if (color !== undefined && !/^[\da-f]{6}$/i.test(color)) throw invalid('color')
    if (description && description.length > 100) throw invalid('description')
    return created(repo.createLabel(call.caller.login, name, color, description))
  },

  'GET /repos/:owner/:repo/milestones': (call) => {
    const state = call.url.searchParams.get('state') ?? 'open'
    const wanted = repoOf(call).milestones.filter((milestone) => state === 'all' || milestone.state === state)
    return page(call, wanted.map(milestoneJson))
  },

  'GET /repos/:owner/:repo/issues': (call) => {
    const asked = (name: string): string | null => call.url.searchParams.get(name)
    if (asked('creator') && asked('state') === 'all' && asked('direction') === 'asc') {
      const opened = repoOf(call).items.filter(({ author }) => author === asked('creator'))
      return page(call, opened, (items) => items.map(issueJson))
    }
    if (asked('state') !== 'open' || asked('direction') !== 'asc' || !Number(asked('milestone')))
      throw new Error("only a milestone's open items, or all of one author's, are listed, oldest first")
    const isWanted = ({ state, milestone }: Item) =>
      state === 'open' && milestone?.number === Number(asked('milestone'))
    return page(call, repoOf(call).items.filter(isWanted), (items) => items.map(issueJson))
  },

  'POST /repos/:owner/:repo/issues': (call) => {
    const { title, body = '' } = fieldsOf<{ title: string; body: string }>(call, 'title', 'body')
    if (!title || body.length > 65_536) throw invalid(title ? 'body' : 'title')
    return created(issueJson(repoOf(call).openIssue(call.caller.login, { title, body })))
  },

  'GET /repos/:owner/:repo/issues/:number': (call) => ok(issueJson(itemOf(call))),

  'PATCH /repos/:owner/:repo/issues/:number': (call) => {
    const item = itemOf(call)
    type Update = { state: string; state_reason: string; milestone: number | null; title: string }
    const { state, state_reason, duplicate_issue_id, milestone, title, body } = fieldsOf<
      Update & { duplicate_issue_id: number; body: string }
    >(call, 'state', 'state_reason', 'duplicate_issue_id', 'milestone', 'title', 'body')
    if (body !== undefined) {
      if (body.length > 65_536) throw invalid('body')
      item.editBody(call.caller.login, body)
    }
    if (title !== undefined) {
      if (!title.trim() || Array.from(title).length > 256) throw invalid('title')
      item.retitle(call.caller.login, title)
    }
    if (milestone !== undefined) {
      const chosen = milestone === null ? null : item.repo.milestones[milestone - 1]?.title
      if (chosen === undefined) throw invalid('milestone')
      item.setMilestone(call.caller.login, chosen)
    }
    if (duplicate_issue_id !== undefined) {
      item.duplicateOf = repoOf(call).items.find(({ id, isPull }) => id === duplicate_issue_id && !isPull)
      if (!item.duplicateOf) throw invalid('duplicate_issue_id')
    }
    setState(item, call, state, state_reason)
    return ok(issueJson(item))
  },

  'GET /repos/:owner/:repo/issues/:number/labels': (call) => page(call, itemOf(call).labels),

  'POST /repos/:owner/:repo/issues/:number/labels': (call) => {
    const item = itemOf(call)
    const { labels } = fieldsOf<{ labels: string[] }>(call, 'labels')
    if (!labels?.length) throw invalid('labels')
    for (const name of labels) item.addLabel(call.caller.login, name)
    return ok(item.labels)
  },

  'DELETE /repos/:owner/:repo/issues/:number/labels/:name': (call) => {
    const item = itemOf(call)
    if (!item.removeLabel(call.caller.login, call.param('name'))) throw new HttpError(404, 'Label does not exist')
    return ok(item.labels)
  },

  'GET /repos/:owner/:repo/issues/:number/events': (call) => {
    const events = itemOf(call).timeline.filter(({ event }) => !NOT_ISSUE_EVENTS.includes(event))
    return page(call, events.map(eventJson))
  },

  'GET /repos/:owner/:repo/issues/:number/comments': (call) => {
    const since = new Date(call.url.searchParams.get('since') ?? 0).getTime()
    const recent = itemOf(call).comments.filter(({ at }) => at >= since)
    return page(call, recent.map(postJson))
  },

  'POST /repos/:owner/:repo/issues/:number/comments': (call) => {
    const item = itemOf(call)
    if (item.locked) throw new HttpError(403, 'Unable to create comment because issue is locked.')
    return created(postJson(item.comment(call.caller.login, commentBody(call))))
  },

  'PATCH /repos/:owner/:repo/issues/comments/:id': (call) => {
    const isWanted = ({ id }: { id: number }) => id === Number(call.param('id'))
    const item = found(repoOf(call).items.find(({ comments }) => comments.some(isWanted)))
    const comment = found(item.comments.find(isWanted))
    item.editComment(call.caller.login, comment, commentBody(call))
    return ok(postJson(comment))
  },
}
