import { found } from '../exchange.js'
import { type Annotation, type CheckRun, type Json, timestamp } from '../model.js'
import { Pull, pullJson } from '../pull.js'
import { checkRunJson, commitJson, fileJson, postJson, reviewJson } from '../shapes.js'
import { setState } from './issues.js'
import { type Call, created, fieldsOf, invalid, itemOf, ok, page, type Routes, repoOf } from './route.js'

interface CheckRunFields {
  name: string
  head_sha: string
  external_id: string
  started_at: string
  status: string
  conclusion: string
  output: { title: string; summary: string; annotations?: Annotation[] }
}

function pullOf(call: Call): Pull {
  const item = itemOf(call)
  return found(item instanceof Pull ? item : undefined)
}

function checkRunOf(call: Call): CheckRun {
  return found(repoOf(call).checkRuns.find(({ id }) => id === Number(call.param('id'))))
}

function checkRunFields(call: Call): Partial<CheckRunFields> {
  const fields = fieldsOf<CheckRunFields>(
    call,
    'name',
    'head_sha',
    'external_id',
    'started_at',
    'status',
    'conclusion',
    'output',
  )
  const { title, summary, annotations = [] } = fields.output ?? {}
  if (fields.output && (!title || summary === undefined || Buffer.byteLength(summary) > 65_535)) throw invalid('output')
  if (annotations.length > 50 || annotations.some(({ start_line }) => !(start_line >= 1))) throw invalid('annotations')
  return fields
}

/** As on GitHub, an update adds to the annotations. */
function update(run: CheckRun, { conclusion, output }: Partial<CheckRunFields>): Json {
  run.conclusion = conclusion ?? run.conclusion
  run.title = output?.title ?? run.title
  run.summary = output?.summary ?? run.summary
  run.annotations.push(...(output?.annotations ?? []))
  return checkRunJson(run)
}

export const codeRoutes: Routes = {
  'GET /repos/:owner/:repo/pulls/:number': (call) => ok(pullJson(pullOf(call))),

  'PATCH /repos/:owner/:repo/pulls/:number': (call) => {
    const pull = pullOf(call)
    setState(pull, call, fieldsOf<{ state: string }>(call, 'state').state)
    return ok(pullJson(pull))
  },

  'GET /repos/:owner/:repo/pulls/:number/files': (call) => page(call, pullOf(call).files.slice(0, 3000).map(fileJson)),

  'GET /repos/:owner/:repo/pulls/:number/reviews': (call) =>
    page(
      call,
      pullOf(call).reviews.map((review) => ({ ...reviewJson(review), state: review.state.toUpperCase() })),
    ),

  'GET /repos/:owner/:repo/pulls/:number/comments': (call) => page(call, pullOf(call).threadReplies.map(postJson)),

  'GET /repos/:owner/:repo/compare/*range': (call) => {
    const { git } = repoOf(call)
    const [from = '', to = ''] = call.param('range').split('...')
    const [base, head] = [found(git.resolve(from)), found(git.resolve(to))]
    const number = Number(call.url.searchParams.get('page') ?? 1)
    const size = Number(call.url.searchParams.get('per_page') ?? 250)
    const files = number === 1 ? git.changes(base, head).slice(0, 300).map(fileJson) : undefined
    const all = git.between(base, head, '--date-order')
    const commits = all.slice((number - 1) * size, number * size).map(commitJson)
    return ok({ merge_base_commit: { sha: git.mergeBase(base, head) }, total_commits: all.length, commits, files })
  },

  'GET /repos/:owner/:repo/git/blobs/:sha': (call) =>
    ok({ encoding: 'base64', content: found(repoOf(call).git.blob(call.param('sha'))).toString('base64') }),

  'POST /repos/:owner/:repo/check-runs': (call) => {
    const repo = repoOf(call)
    const fields = checkRunFields(call)
    if (!fields.name) throw invalid('name')
    if (!fields.head_sha || !repo.git.resolve(fields.head_sha)) throw invalid('head_sha')
    const run = {
      id: call.hub.nextId(),
      name: fields.name,
      headSha: fields.head_sha,
      by: call.caller.login,
      externalId: fields.external_id ?? '',
      startedAt: fields.started_at ?? timestamp(call.hub.now()),
      completedAt: timestamp(call.hub.now()),
      annotations: [],
    }
    repo.checkRuns.push(run)
    return created(update(run, fields))
  },

  'GET /repos/:owner/:repo/commits/:sha/check-runs': (call) => {
    const wanted = call.url.searchParams.get('check_name')
    const runs = repoOf(call).checkRuns.filter(
      ({ headSha, name }) => headSha === call.param('sha') && name === (wanted ?? name),
    )
    return page(call, runs.map(checkRunJson), (check_runs) => ({ total_count: runs.length, check_runs }))
  },

  'POST /repos/:owner/:repo/statuses/:sha': (call) => {
    const status = { sha: call.param('sha'), ...fieldsOf<Json>(call, 'context', 'state', 'description') }
    repoOf(call).statuses.push(status)
    return created(status)
  },

  'GET /repos/:owner/:repo/check-runs/:id': (call) => ok(checkRunJson(checkRunOf(call))),

  'PATCH /repos/:owner/:repo/check-runs/:id': (call) => ok(update(checkRunOf(call), checkRunFields(call))),
}
