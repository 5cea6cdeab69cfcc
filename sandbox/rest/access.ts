import { found, HttpError } from '../exchange.js'
import { APP, BOT, isBot, type Login, sameName, timestamp } from '../model.js'
import { repositoryJson } from '../repository-base.js'
import { userJson } from '../shapes.js'
import { type Call, created, ok, page, type Routes, repoOf } from './route.js'

const HOUR = 3_600_000
/** `permission` knows neither triage nor maintain: only `role_name` does. */
const PERMISSION = { read: 'read', triage: 'read', write: 'write', maintain: 'write', admin: 'admin' }

function requireAmong(logins: readonly Login[] | undefined, { param }: Call): void {
  found(logins?.find((login) => sameName(login, param('login'))))
}

export const accessRoutes: Routes = {
  'GET /app': ({ hub, url }) => ok({ ...APP, html_url: `${url.origin}/apps/${APP.slug}`, ...hub.grants }),

  'GET /app/installations': (call) =>
    page(
      call,
      call.hub.owners.map(({ installation, login }) => ({ id: installation, account: { login }, suspended_at: null })),
    ),

  'POST /app/installations/:id/access_tokens': ({ hub, param }) => {
    const { installation } = found(hub.owners.find((owner) => owner.installation === Number(param('id'))))
    const token = hub.credentials.issue({ login: BOT, installation })
    return created({ token, expires_at: timestamp(hub.now() + HOUR), permissions: {}, repository_selection: 'all' })
  },

  'GET /installation/repositories': (call) => {
    const all = call.hub.repositories.filter((repo) => repo.owner.installation === call.caller.installation)
    return page(call, all, (rows) => ({ total_count: all.length, repositories: rows.map(repositoryJson) }))
  },

  'GET /repos/:owner/:repo/collaborators': (call) => {
    const { login } = call.caller
    const repo = repoOf(call)
    if (call.url.searchParams.get('permission') !== 'triage') throw new Error('only those who can triage are listed')
    if (!isBot(login) && PERMISSION[repo.roleOf(login)] === 'read')
      throw new HttpError(403, 'Must have push access to view repository collaborators.')
    const logins = Object.keys(repo.roles).filter((each) => repo.roleOf(each) !== 'read')
    return page(call, logins.map(userJson))
  },

  'GET /orgs/:org/members': (call) => page(call, found(call.hub.owner(call.param('org'))).members.map(userJson)),

  'GET /repos/:owner/:repo/collaborators/:login/permission': (call) => {
    const role = repoOf(call).roleOf(call.param('login'))
    return ok({ permission: PERMISSION[role], role_name: role, user: userJson(call.param('login')) })
  },

  'GET /repos/:owner/:repo/collaborators/:login': (call) => {
    requireAmong(Object.keys(repoOf(call).roles), call)
    return { status: 204 }
  },

  'GET /orgs/:org/members/:login': (call) => {
    requireAmong(call.hub.owner(call.param('org'))?.members, call)
    return { status: 204 }
  },

  'GET /orgs/:org/teams/:slug/members': (call) => {
    const members = call.hub.owner(call.param('org'))?.teams[call.param('slug')]
    // A workflow's token sees nothing of the organisation.
    return page(call, found(call.caller.login === 'github-actions[bot]' ? undefined : members).map(userJson))
  },

  'GET /orgs/:org/teams/:slug/memberships/:login': (call) => {
    requireAmong(call.hub.owner(call.param('org'))?.teams[call.param('slug')], call)
    return ok({ state: 'active', role: 'member' })
  },
}
