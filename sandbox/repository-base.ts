import { type Files, Git } from './git.js'
import {
  type CheckRun,
  type Json,
  type Label,
  type Login,
  type Milestone,
  type Owner,
  type Protection,
  type Release,
  type Role,
  sameName,
  type WorkflowRun,
  type World,
} from './model.js'
import { checkRunJson, milestoneJson, userJson } from './shapes.js'

export interface RepositorySeed {
  /** Everyone else can read. */
  readonly roles?: Record<Login, Role>
  readonly labels?: readonly string[]
  readonly milestones?: readonly string[]
  /** The first commit on `main`. */
  readonly files?: Files
}

/** A repository without its issues and pull requests, which is all that they know of it. */
export class RepositoryBase {
  readonly id: number
  readonly fullName: string
  readonly defaultBranch = 'main'
  readonly roles: Record<Login, Role>
  readonly labels: Label[] = []
  readonly milestones: Milestone[] = []
  readonly checkRuns: CheckRun[] = []
  readonly releases: Release[] = []
  readonly statuses: Json[] = []
  readonly workflowRuns: WorkflowRun[] = []
  readonly git: Git
  protection: Protection = {}
  /** What callers may not do here, of the things that only a cherry-pick, a merge or a draft release needs. */
  readonly withheld = new Set<'contents' | 'workflows' | 'pull-creation'>()
  mergeMethods = ['merge', 'squash', 'rebase']
  hasMergeQueue = false
  archived = false
  /** GitHub Enterprise Server can have it off. */
  signsCommits = true
  /** Anyone may read it here all the same. */
  visibility: 'PUBLIC' | 'INTERNAL' | 'PRIVATE' = 'PUBLIC'
  fork = false
  /** How many entries of a tree are listed. */
  treeLimit = 100_000
  hasIssues = true

  constructor(
    readonly world: World,
    readonly owner: Owner,
    readonly name: string,
    directory: string,
    seed: RepositorySeed,
  ) {
    this.id = world.nextId()
    this.fullName = `${owner.login}/${name}`
    this.roles = { ...seed.roles }
    this.git = new Git(directory)
    for (const label of seed.labels ?? []) this.createLabel(owner.login, label)
    for (const title of seed.milestones ?? []) this.createMilestone(owner.login, title)
    this.push(owner.login, seed.files ?? {})
  }

  label(name: string): Label | undefined {
    return this.labels.find((label) => sameName(label.name, name))
  }

  roleOf(login: Login): Role {
    return Object.entries(this.roles).find(([user]) => sameName(user, login))?.[1] ?? 'read'
  }

  /** As GitHub shows it beside a name. Every membership here is private, so no member shows as one. */
  associationOf(login: Login): string {
    if (this.owner.members.some((member) => sameName(member, login))) return 'NONE'
    return Object.keys(this.roles).some((user) => sameName(user, login)) ? 'COLLABORATOR' : 'NONE'
  }

  /** Null takes their access away. */
  grant(by: Login, login: Login, role: Role | null): void {
    if (role) this.roles[login] = role
    else delete this.roles[login]
    this.announce('member', by, () => ({ action: role ? 'edited' : 'removed', member: userJson(login) }))
  }

  createLabel(by: Login, name: string, color = 'ededed', description: string | null = null): Label {
    const label = { id: this.world.nextId(), name, color, description }
    this.labels.push(label)
    this.announce('label', by, () => ({ action: 'created', label }))
    return label
  }

  get url(): string {
    return `https://github.example/${this.fullName}`
  }

  createMilestone(by: Login, title: string): Milestone {
    const number = this.milestones.length + 1
    const url = `${this.url}/milestone/${number}`
    const milestone: Milestone = { number, title, url, state: 'open', createdAt: this.world.now() }
    this.milestones.push(milestone)
    this.announce('milestone', by, () => ({ action: 'created', milestone: milestoneJson(milestone) }))
    return milestone
  }

  /** Commits to a branch, which starts from the default branch if it is new. */
  push(by: Login, files: Files, branch = this.defaultBranch, message = `Update ${branch}`): string {
    const ref = `refs/heads/${branch}`
    const before = this.git.resolve(ref)
    const parent = before ?? this.git.resolve('HEAD')
    const after = this.git.commit({ ref, parent, files, by, at: this.world.now(), message })
    this.announce('push', by, () => {
      const commit = { id: after, added: [] as string[], modified: [] as string[], removed: [] as string[] }
      for (const [path, content] of Object.entries(files)) {
        commit[content === null ? 'removed' : parent && this.git.read(parent, path) ? 'modified' : 'added'].push(path)
      }
      const flags = { created: !before, deleted: false, forced: false }
      return { ref, before: before ?? '0'.repeat(40), after, ...flags, commits: [commit], head_commit: commit }
    })
    return after
  }

  tag(by: Login, name: string, revision = this.defaultBranch): void {
    const [ref, after] = [`refs/tags/${name}`, this.git.show(revision).sha]
    if (!this.git.setRef(ref, after)) throw new Error(`git refuses the tag "${name}"`)
    const flags = { created: true, deleted: false, forced: false }
    this.announce('push', by, () => ({ ref, before: '0'.repeat(40), after, ...flags, commits: [], head_commit: null }))
  }

  draftRelease(by: Login, details: Partial<Release>): Release {
    const blank = { tag: '', target: this.defaultBranch, name: '', body: '', draft: true, prerelease: false }
    const release = { ...blank, ...details, id: this.world.nextId(), by }
    this.releases.push(release)
    return release
  }

  /** As the Publish button does, which makes the tag if there is none. */
  publishRelease(by: Login, release: Release): void {
    Object.assign(release, { draft: false, publishedAt: this.world.now() })
    const isTagged = this.git.resolve(`refs/tags/${release.tag}`) !== undefined
    const { id, tag: tag_name, prerelease } = release
    if (!isTagged) this.tag(by, tag_name, release.target)
    this.announce('release', by, () => ({ action: 'published', release: { id, tag_name, prerelease, draft: false } }))
  }

  /** Moves a branch on to a commit that descends from its tip. */
  advance(by: Login, branch: string, after: string): void {
    const ref = `refs/heads/${branch}`
    const before = this.git.resolve(ref)
    if (!before) throw new Error(`${this.fullName} has no branch "${branch}"`)
    this.git.setRef(ref, after)
    this.announce('push', by, () => {
      const commits = this.git.between(before, after).map(({ sha, parents: [parent = before], message }) => {
        const commit = { id: sha, message, added: [] as string[], modified: [] as string[], removed: [] as string[] }
        for (const { filename, previous_filename, status } of this.git.changes(parent, sha)) {
          commit[status === 'renamed' ? 'added' : status].push(filename)
          if (previous_filename) commit.removed.push(previous_filename)
        }
        return commit
      })
      return { ref, before, after, created: false, deleted: false, forced: false, commits, head_commit: commits.at(-1) }
    })
  }

  /** The Re-run button of one check run, or with `all` that of its whole suite. As for a fork, neither names a pull request. */
  rerun(by: Login, run: CheckRun, { all = false } = {}): void {
    const name = all ? 'check_suite' : 'check_run'
    this.announce(name, by, () => ({
      action: 'rerequested',
      [name]: all ? { head_sha: run.headSha } : checkRunJson(run),
    }))
  }

  announce(name: string, by: Login, details: () => Json, orderingKey = this.fullName): void {
    this.world.announce(name, orderingKey, () => ({
      ...details(),
      repository: repositoryJson(this),
      sender: userJson(by),
      installation: { id: this.owner.installation },
    }))
  }
}

export function repositoryJson(repo: RepositoryBase): Json {
  return {
    id: repo.id,
    name: repo.name,
    full_name: repo.fullName,
    owner: { login: repo.owner.login, type: 'Organization' },
    default_branch: repo.defaultBranch,
    archived: repo.archived,
    fork: repo.fork,
    has_issues: true,
    private: repo.visibility !== 'PUBLIC',
  }
}
