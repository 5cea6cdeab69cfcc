import { found } from '../exchange.js'
import { ok, page, type Routes, repoOf } from './route.js'

export const rangeRoutes: Routes = {
  'GET /repos/:owner/:repo/tags': (call) =>
    page(
      call,
      repoOf(call)
        .git.tags()
        .map((name) => ({ name })),
    ),

  'GET /repos/:owner/:repo/git/matching-refs/tags': (call) =>
    ok(
      repoOf(call)
        .git.tags()
        .map((name) => ({ ref: `refs/tags/${name}` })),
    ),

  'GET /repos/:owner/:repo/git/trees/:sha': (call) => {
    const { git, treeLimit } = repoOf(call)
    const entries = found(git.tree(call.param('sha'), call.url.searchParams.has('recursive')))
    return ok({ tree: entries.slice(0, treeLimit), truncated: entries.length > treeLimit })
  },
}
