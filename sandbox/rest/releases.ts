import { found, HttpError } from '../exchange.js'
import { isBot, type Json, type Release } from '../model.js'
import type { Repository } from '../repository.js'
import { userJson } from '../shapes.js'
import { type Call, created, fieldsOf, invalid, ok, page, type Routes, repoOf } from './route.js'

const MAX_BODY = 125_000

interface Fields {
  tag_name: string
  target_commitish: string
  name: string
  body: string
  draft: boolean
  prerelease: boolean
  make_latest: string
}

function mayWrite(call: Call): boolean {
  const repo = repoOf(call)
  const { login } = call.caller
  return !repo.withheld.has('contents') && (isBot(login) || !['read', 'triage'].includes(repo.roleOf(login)))
}

/** Drafts show only to those who can write. */
function visible(call: Call): Release[] {
  return repoOf(call).releases.filter(({ draft }) => !draft || mayWrite(call))
}

function releaseOf(call: Call): Release {
  return found(visible(call).find(({ id }) => id === Number(call.param('id'))))
}

function written(call: Call): Partial<Release> {
  if (!mayWrite(call)) throw new HttpError(403, 'Resource not accessible by integration')
  const known = ['tag_name', 'target_commitish', 'name', 'body', 'draft', 'prerelease', 'make_latest'] as const
  const { tag_name, target_commitish, make_latest, ...rest } = fieldsOf<Fields>(call, ...known)
  if ((rest.body?.length ?? 0) > MAX_BODY) throw invalid('body')
  return { ...rest, tag: tag_name ?? 'untagged-0', target: target_commitish, makeLatest: make_latest }
}

export function releaseJson(repo: Pick<Repository, 'url'>, release: Release): Json {
  const { id, tag, target, name, body, draft, prerelease, by } = release
  const html_url = `${repo.url}/releases/tag/${draft ? `untagged-${id}` : tag}`
  return { id, tag_name: tag, target_commitish: target, name, body, draft, prerelease, author: userJson(by), html_url }
}

export const releaseRoutes: Routes = {
  'GET /repos/:owner/:repo/releases': (call) =>
    page(call, visible(call).reverse(), (rows) => rows.map((row) => releaseJson(repoOf(call), row))),

  'GET /repos/:owner/:repo/releases/:id': (call) => ok(releaseJson(repoOf(call), releaseOf(call))),

  'POST /repos/:owner/:repo/releases': (call) => {
    const repo = repoOf(call)
    return created(releaseJson(repo, repo.draftRelease(call.caller.login, written(call))))
  },

  'PATCH /repos/:owner/:repo/releases/:id': (call) =>
    ok(releaseJson(repoOf(call), Object.assign(releaseOf(call), written(call)))),

  'DELETE /repos/:owner/:repo/releases/:id': (call) => {
    const { releases } = repoOf(call)
    releases.splice(releases.indexOf(releaseOf(call)), 1)
    return { status: 204 }
  },
}
