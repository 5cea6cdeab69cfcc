import { found, HttpError } from '../exchange.js'
import { type Signature, signatureOf } from '../git.js'
import { isBot, type Json, sameName } from '../model.js'
import { Pull, pullJson } from '../pull.js'
import type { Repository } from '../repository.js'
import { commitJson, gitCommitJson, userJson } from '../shapes.js'
import { type Call, created, fieldsOf, invalid, itemOf, ok, page, type Routes, repoOf } from './route.js'

interface CommitFields {
  message: string
  tree: string
  parents: string[]
  author: Signature
  committer: Partial<Signature>
}

const NOT_ACCESSIBLE = 'Resource not accessible by integration'

function writable(call: Call): Repository {
  const repo = repoOf(call)
  if (repo.withheld.has('contents')) throw new HttpError(403, NOT_ACCESSIBLE)
  return repo
}

/** A workflow file needs no permission of its own if some branch already has it as it is. */
function setBranch({ git, withheld }: Repository, branch: string, sha: string): void {
  if (withheld.has('workflows')) {
    const known = new Set([...git.branches().values()].flatMap((tip) => git.list(tip, '.github/workflows')))
    if (git.list(sha, '.github/workflows').some((entry) => !known.has(entry))) throw new HttpError(403, NOT_ACCESSIBLE)
  }
  if (!git.setRef(`refs/heads/${branch}`, sha)) throw new HttpError(422, 'Reference update failed')
}

function tipOf(repo: Repository, branch: string): string | undefined {
  return repo.git.branches().get(branch)
}

function refJson(branch: string, sha: string): Json {
  return { ref: `refs/heads/${branch}`, object: { type: 'commit', sha } }
}

function pullsFrom(repo: Repository, branch: string): Pull[] {
  return repo.items.filter((item) => item instanceof Pull).filter(({ headRef }) => headRef === branch)
}

export const gitRoutes: Routes = {
  'GET /repos/:owner/:repo/branches': (call) =>
    page(
      call,
      [...repoOf(call).git.branches()].map(([name, sha]) => ({ name, commit: { sha } })),
    ),

  'GET /repos/:owner/:repo/git/matching-refs/heads': (call) =>
    ok([...repoOf(call).git.branches()].map(([name, sha]) => refJson(name, sha))),

  'GET /repos/:owner/:repo/git/ref/heads/*branch': (call) =>
    ok(refJson(call.param('branch'), found(tipOf(repoOf(call), call.param('branch'))))),

  'POST /repos/:owner/:repo/git/refs': (call) => {
    const repo = writable(call)
    const { ref = '', sha = '' } = fieldsOf<Record<string, string>>(call, 'ref', 'sha')
    const branch = ref.replace('refs/heads/', '')
    if (tipOf(repo, branch)) throw new HttpError(422, 'Reference already exists')
    setBranch(repo, branch, sha)
    return created(refJson(branch, sha))
  },

  'DELETE /repos/:owner/:repo/git/refs/heads/*branch': (call) => {
    const repo = writable(call)
    if (!tipOf(repo, call.param('branch'))) throw new HttpError(422, 'Reference does not exist')
    repo.git.setRef(`refs/heads/${call.param('branch')}`, null)
    return { status: 204 }
  },

  'GET /repos/:owner/:repo/git/commits/:sha': (call) => ok(gitCommitJson(repoOf(call).git.show(call.param('sha')))),

  'POST /repos/:owner/:repo/git/commits': (call) => {
    const { git, signsCommits } = writable(call)
    const fields = fieldsOf<CommitFields>(call, 'message', 'tree', 'parents', 'author', 'committer')
    const { message, tree, parents = [] } = fields
    if (!message || !tree) throw invalid(message ? 'tree' : 'message')
    const caller = signatureOf(call.caller.login, call.hub.now())
    const author = fields.author ?? caller
    const verified = signsCommits && isBot(call.caller.login) && !fields.author && !fields.committer
    const named = verified ? { name: 'GitHub', email: 'noreply@github.example' } : fields.committer
    const committer = named ? { ...caller, ...named } : author
    const commit = { message, tree, parents, author, committer }
    return created({ ...gitCommitJson({ ...commit, sha: git.store(commit) }), verification: { verified } })
  },

  'POST /repos/:owner/:repo/merges': (call) => {
    const repo = writable(call)
    const { git } = repo
    const fields = fieldsOf<Record<string, string>>(call, 'base', 'head', 'commit_message')
    const { base = '', head = '', commit_message: message = 'Merge' } = fields
    const tip = found(tipOf(repo, base))
    if (git.mergeBase(tip, head) === head) return { status: 204 }
    const tree = git.mergeTree(tip, head)
    if (!tree) throw new HttpError(409, 'Merge conflict')
    const author = signatureOf(call.caller.login, call.hub.now())
    const commit = { message, tree, parents: [tip, head], author, committer: author }
    const sha = git.store(commit)
    setBranch(repo, base, sha)
    return created(commitJson({ ...commit, sha }))
  },

  'GET /repos/:owner/:repo/commits': (call) => {
    const { git, defaultBranch } = repoOf(call)
    const tip = found(git.resolve(call.url.searchParams.get('sha') ?? defaultBranch))
    const commits = git.between(undefined, tip).toReversed()
    const email = call.url.searchParams.get('author')
    if (email === null) return page(call, commits.map(commitJson))
    const own = commits.filter(({ author }) => sameName(author.email, email))
    return page(
      call,
      own.map((commit) => ({ ...commitJson(commit), author: userJson(commit.author.name) })),
    )
  },

  'GET /repos/:owner/:repo/pulls/:number/commits': (call) => {
    const item = itemOf(call)
    const { repo, baseSha, headSha } = found(item instanceof Pull ? item : undefined)
    return page(call, repo.git.between(baseSha, headSha).slice(0, 250).map(commitJson))
  },

  'GET /repos/:owner/:repo/pulls': (call) => {
    const repo = repoOf(call)
    if (call.url.searchParams.get('state') === 'open' && !call.url.searchParams.has('head')) {
      const open = repo.items.filter((item) => item instanceof Pull).filter(({ state }) => state === 'open')
      return page(call, open.toReversed().map(pullJson))
    }
    const [owner = '', branch = ''] = call.url.searchParams.get('head')?.split(':') ?? []
    if (!sameName(owner, repo.owner.login) || call.url.searchParams.get('state') !== 'all')
      throw new Error('no such filter')
    return page(call, pullsFrom(repo, branch).toReversed().map(pullJson))
  },

  'POST /repos/:owner/:repo/pulls': (call) => {
    const repo = repoOf(call)
    const fields = fieldsOf<Record<string, string>>(call, 'title', 'body', 'head', 'base')
    const { title, body = '', head: branch = '', base = '' } = fields
    if (repo.withheld.has('pull-creation'))
      throw new HttpError(403, 'GitHub Actions is not permitted to create or approve pull requests.')
    const head = tipOf(repo, branch)
    if (!head || !tipOf(repo, base)) throw invalid(head ? 'base' : 'head')
    if (!title || title.length > 256 || body.length > 65_536) throw invalid('title')
    if (pullsFrom(repo, branch).some((pull) => pull.state === 'open' && pull.baseRef === base))
      throw new HttpError(422, 'Validation Failed', { errors: [{ message: 'A pull request already exists' }] })
    return created(pullJson(repo.openPull(call.caller.login, { title, body, head, branch, base })))
  },
}
