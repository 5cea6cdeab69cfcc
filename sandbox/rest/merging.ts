// No check or review is enforced here, as for an App that may bypass the branch's rules.
import { found, HttpError } from '../exchange.js'
import type { MergeMethod } from '../merges.js'
import { Pull } from '../pull.js'
import { type Call, fieldsOf, itemOf, ok, type Routes } from './route.js'

function pullOf(call: Call): Pull {
  const item = itemOf(call)
  return found(item instanceof Pull ? item : undefined)
}

function merge(pull: Pull, call: Call): string {
  const { repo } = pull
  const fields = fieldsOf<{ sha: string; merge_method: MergeMethod }>(call, 'sha', 'merge_method')
  const { sha = pull.headSha, merge_method: method = 'merge' } = fields
  if (repo.withheld.has('contents')) throw new HttpError(403, 'Resource not accessible by integration')
  if (sha !== pull.headSha) throw new HttpError(409, 'Head branch was modified. Review and try the merge again.')
  if (pull.state !== 'open' || pull.hasConflict) throw new HttpError(405, 'Pull Request is not mergeable')
  if (!repo.mergeMethods.includes(method)) throw new HttpError(405, `The ${method} method is not allowed here.`)
  return pull.merge(call.caller.login, method)
}

export const mergingRoutes: Routes = {
  'PUT /repos/:owner/:repo/pulls/:number/merge': (call) => {
    const pull = pullOf(call)
    if (pull.stack) throw new HttpError(403, 'Merging stacked PRs via this endpoint is not supported.')
    return ok({ merged: true, sha: merge(pull, call) })
  },

  'PUT /repos/:owner/:repo/pulls/:number/merge-async': (call) => {
    const pull = pullOf(call)
    const [bottom, next] = pull.stack?.filter(({ state }) => state === 'open') ?? [pull]
    if (bottom !== pull) throw new Error('only the bottom of a stack is merged here')
    merge(pull, call)
    next?.retarget(call.caller.login, pull.baseRef)
    return { status: 202, body: { status: 'pending', details: { message: 'Merge request enqueued.', uuid: 'uuid' } } }
  },

  'GET /repos/:owner/:repo/pulls/:number/merge-async/:uuid': (call) =>
    ok({ status: 'merged', details: { message: 'Pull request was merged.', sha: found(pullOf(call).mergeSha) } }),
}
