import { found, HttpError } from '../exchange.js'
import { ok, page, type Routes, repoOf } from './route.js'

export const protectionRoutes: Routes = {
  'GET /repos/:owner/:repo/branches/*branch': (call) => {
    const repo = repoOf(call)
    const name = call.param('branch')
    const commit = { sha: found(repo.git.resolve(`refs/heads/${name}`)) }
    const { classic, rulesets = [] } = name === repo.defaultBranch ? repo.protection : {}
    if (classic === 'hidden') return ok({ name, commit, protected: true })
    const required_status_checks = classic ?? { enforcement_level: 'off', contexts: [] }
    const isProtected = classic !== undefined || (rulesets !== 'unavailable' && rulesets.length > 0)
    return ok({
      name,
      commit,
      protected: isProtected,
      protection: { enabled: Boolean(classic), required_status_checks },
    })
  },

  'GET /repos/:owner/:repo/rules/branches/*branch': (call) => {
    const repo = repoOf(call)
    const { rulesets = [] } = call.param('branch') === repo.defaultBranch ? repo.protection : {}
    if (rulesets === 'unavailable') throw new HttpError(404, 'Not Found')
    const rules = rulesets.flatMap((contexts) => [
      { type: 'deletion' },
      {
        type: 'required_status_checks',
        parameters: { required_status_checks: contexts.map((context) => ({ context })) },
      },
    ])
    return page(call, rules)
  },
}
