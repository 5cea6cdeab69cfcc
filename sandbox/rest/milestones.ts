import { found, HttpError } from '../exchange.js'
import { isBot } from '../model.js'
import { milestoneJson } from '../shapes.js'
import { fieldsOf, ok, type Routes, repoOf } from './route.js'

export const milestoneRoutes: Routes = {
  /** Triage may put items in a milestone, but not edit one. */
  'PATCH /repos/:owner/:repo/milestones/:number': (call) => {
    const repo = repoOf(call)
    const { login } = call.caller
    if (!isBot(login) && ['read', 'triage'].includes(repo.roleOf(login))) throw new HttpError(404, 'Not Found')
    const milestone = found(repo.milestones[Number(call.param('number')) - 1])
    Object.assign(milestone, fieldsOf<{ description: string }>(call, 'description'))
    return ok(milestoneJson(milestone))
  },
}
