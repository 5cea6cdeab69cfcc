import { found } from '../exchange.js'
import { repositoryJson } from '../repository-base.js'
import { ok, type Routes, repoOf } from './route.js'

export const registrationRoutes: Routes = {
  'GET /app/hook/config': ({ hub }) =>
    ok({ url: found(hub.webhooks.url), content_type: 'json', secret: '********', insecure_ssl: '0' }),

  'GET /repos/:owner/:repo/installation': (call) => {
    const id = repoOf(call).owner.installation
    const html_url = `${call.url.origin}/settings/installations/${id}`
    return ok({ id, html_url, target_type: 'Organization', suspended_at: null, ...call.hub.grants })
  },

  'GET /repos/:owner/:repo': (call) => {
    const repo = repoOf(call)
    const isPerson = call.caller.installation === undefined
    const push = isPerson && ['write', 'maintain', 'admin'].includes(repo.roleOf(call.caller.login))
    return ok({ ...repositoryJson(repo), archived: repo.archived, permissions: { pull: isPerson, push } })
  },
}
