import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DIFF_ARGUMENTS, type FileChange, parseDiff } from './diff.js'
import { type Files, GitObjects, type TreeEntry } from './git-objects.js'
import { type Login, timestamp } from './model.js'

export type { Files }

export interface NewCommit {
  readonly ref: string
  readonly parent: string | undefined
  readonly files: Files
  readonly by: string
  readonly at: number
  readonly message: string
}

export interface Signature {
  readonly name: string
  readonly email: string
  /** ISO 8601. */
  readonly date: string
}

export interface Commit {
  readonly tree: string
  readonly parents: readonly string[]
  readonly author: Signature
  readonly committer: Signature
  readonly message: string
}

export type StoredCommit = Commit & { readonly sha: string }

export function signatureOf(by: Login, at: number): Signature {
  return { name: by, email: `${by}@example.com`, date: timestamp(at) }
}

/** A name that git is sure to accept, and to read as nothing but a name. */
const PLAIN_REF = /^\w[\w-]*(\.\d[\w-]*|\/\w[\w-]*)*$/

/** By the pair of trees, which name their content, so that one answer serves every repository. */
const diffs = new Map<string, readonly FileChange[]>()

/**
 * A repository's files and commits: a real, bare git repository. Starting git is most of what a test would cost, so
 * commits and refs are written directly, and git is run for diffs, overlapping merges and whatever it wrote.
 */
export class Git {
  /** Nothing of the user's own git settings. */
  readonly #options
  readonly #objects: GitObjects
  readonly #commits = new Map<string, StoredCommit>()
  /** Git's answers about objects, which never change. */
  readonly #known = new Map<string, unknown>()

  constructor(readonly directory: string) {
    this.#options = {
      env: { PATH: process.env.PATH, GIT_DIR: directory, GIT_CONFIG_NOSYSTEM: '1' },
      maxBuffer: Number.POSITIVE_INFINITY,
    }
    this.#objects = new GitObjects(join(directory, 'objects'), (args) => this.#ask(args))
    if (existsSync(directory)) return
    for (const folder of ['objects', 'refs/heads']) mkdirSync(join(directory, folder), { recursive: true })
    writeFileSync(join(directory, 'HEAD'), 'ref: refs/heads/main\n')
    writeFileSync(join(directory, 'config'), '[core]\nbare = true\nfsync = none\n[fastimport]\nunpackLimit = 0\n')
  }

  commit({ ref, parent, files, by, at, message }: NewCommit): string {
    const base = parent ? this.show(parent) : undefined
    const tree = this.#objects.writeTree(base?.tree, files)
    const author = signatureOf(by, at)
    const sha = this.store({ tree, parents: base ? [base.sha] : [], author, committer: author, message })
    if (!this.setRef(ref, sha)) throw new Error(`git refuses the ref "${ref}"`)
    return sha
  }

  /** The commit that a branch or SHA names. */
  resolve(revision: string): string | undefined {
    if (this.#commits.has(revision)) return revision
    const branch = revision === 'HEAD' ? 'main' : revision.replace(/^refs\/heads\//, '')
    if (PLAIN_REF.test(branch)) {
      const file = join(this.directory, 'refs/heads', branch)
      if (existsSync(file) && statSync(file).isFile()) return readFileSync(file, 'utf8').trim()
      if (branch !== revision) return undefined
    }
    const parse = () =>
      this.#ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`])
        ?.toString()
        .trim()
    return /^[\da-f]{40}$/.test(revision) ? this.#once(`commit ${revision}`, parse) : parse()
  }

  read(revision: string, path: string): Buffer | undefined {
    const entry = this.entry(revision, path)
    return entry && this.blob(entry.oid)
  }

  blob(oid: string): Buffer | undefined {
    return this.#objects.blob(oid)
  }

  entry(revision: string, path: string): TreeEntry | undefined {
    const sha = this.resolve(revision)
    return sha ? this.#objects.entry(this.show(sha).tree, path) : undefined
  }

  /** The files under a directory, each as a line of its mode, blob and path. */
  list(revision: string, directory: string): string[] {
    return this.#run(['ls-tree', '-r', revision, '--', directory]).split('\n').filter(Boolean)
  }

  mergeBase(base: string, head: string): string {
    const [from, to] = [this.resolve(base) ?? base, this.resolve(head) ?? head]
    const known = this.#onlyMergeBase(from, to)
    if (known) return known
    return this.#once(`merge-base ${from} ${to}`, () => this.#run(['merge-base', from, to]).trim())
  }

  /** What `head` changed since its merge base with `base`. */
  changes(base: string, head: string): FileChange[] {
    const trees = [this.mergeBase(base, head), head].map((end) => this.show(end).tree)
    const changes = diffs.get(trees.join()) ?? parseDiff(this.#run([...DIFF_ARGUMENTS, ...trees]))
    diffs.set(trees.join(), changes)
    return [...changes]
  }

  /** The commits that `head` has and `base` lacks, oldest first. Both are SHAs. */
  between(
    base: string | undefined,
    head: string,
    order: '--topo-order' | '--date-order' = '--topo-order',
  ): readonly StoredCommit[] {
    const range = base ? `${base}..${head}` : head
    return this.#chain(base, head) ?? this.#once(`log ${order} ${range}`, () => this.log(order, range))
  }

  /** Oldest first. Takes the revisions and options of `git log`. */
  log(...revisions: string[]): StoredCommit[] {
    const format = ['%H', '%T', '%P', '%an', '%ae', '%at', '%cn', '%ce', '%ct', '%B'].join('%n')
    const records = this.#run(['log', '-z', '--reverse', '--topo-order', `--format=${format}`, ...revisions, '--'])
    const signature = ([name = '', email = '', at]: string[]) => ({ name, email, date: timestamp(Number(at) * 1000) })
    return records
      .split('\0')
      .filter(Boolean)
      .map((record) => {
        const [sha = '', tree = '', parents = '', ...rest] = record.split('\n')
        const [author, committer] = [signature(rest), signature(rest.slice(3))]
        const message = rest.slice(6).join('\n').trimEnd()
        return { sha, tree, parents: parents.split(' ').filter(Boolean), author, committer, message }
      })
  }

  /** Newest first, by date. It takes SHAs only, so that it can be kept for the next page. */
  history(...revisions: string[]): StoredCommit[] {
    return this.#once(`history ${revisions.join()}`, () => this.log('--date-order', ...revisions).reverse())
  }

  tree(sha: string, isRecursive: boolean): Record<string, string | undefined>[] | undefined {
    const listing = this.#ask(['ls-tree', '-z', ...(isRecursive ? ['-r', '-t'] : []), '--end-of-options', sha])
    const records = listing?.toString().matchAll(/(\d+) (\w+) (\w+)\t(\P{Cc}+)/gu)
    return records && Array.from(records, ([, mode, type, id, path]) => ({ mode, type, sha: id, path }))
  }

  tags(): string[] {
    if (!existsSync(join(this.directory, 'refs/tags'))) return []
    return this.#run(['tag', '--list']).split('\n').filter(Boolean)
  }

  show(revision: string): StoredCommit {
    const sha = this.resolve(revision)
    const commit = sha && (this.#commits.get(sha) ?? this.history('-1', sha)[0])
    if (!commit) throw new Error(`there is no commit ${revision}`)
    return commit
  }

  /** Writes a commit that no branch points to. */
  store({ tree, parents, author, committer, message }: Commit): string {
    const line = ({ name, email, date }: Signature) => `${name} <${email}> ${Date.parse(date) / 1000} +0000`
    const header = [`tree ${tree}`, ...parents.map((sha) => `parent ${sha}`)]
    const text = [...header, `author ${line(author)}`, `committer ${line(committer)}`, '', message].join('\n')
    const sha = this.#objects.write('commit', Buffer.from(text))
    this.#commits.set(sha, { sha, tree, parents, author, committer, message: message.trimEnd() })
    return sha
  }

  /** The tree of their merge, or undefined if they conflict. */
  mergeTree(ours: string, theirs: string): string | undefined {
    const base = this.#onlyMergeBase(ours, theirs)
    const disjoint =
      base && this.#objects.mergeDisjoint(this.show(base).tree, this.show(ours).tree, this.show(theirs).tree)
    return disjoint ?? this.#ask(['merge-tree', '--write-tree', ours, theirs])?.toString().trim()
  }

  /** The tips of the branches, by name. */
  branches(): Map<string, string> {
    const heads = join(this.directory, 'refs/heads')
    const names = readdirSync(heads, { recursive: true, encoding: 'utf8' }).sort()
    const files = names.filter((name) => statSync(join(heads, name)).isFile())
    return new Map(files.map((name) => [name, readFileSync(join(heads, name), 'utf8').trim()]))
  }

  /** Null deletes it. False if git refuses the name. */
  setRef(ref: string, sha: string | null): boolean {
    if (!sha && /^refs\/heads\/\w[\w.-]*$/.test(ref)) {
      rmSync(join(this.directory, ref), { force: true })
      return true
    }
    if (!sha || !this.#commits.has(sha) || !PLAIN_REF.test(ref)) {
      return this.#ask(sha ? ['update-ref', ref, sha] : ['update-ref', '-d', ref]) !== undefined
    }
    try {
      mkdirSync(dirname(join(this.directory, ref)), { recursive: true })
      writeFileSync(join(this.directory, ref), `${sha}\n`)
      return true
    } catch {
      // As with git, `a` and `a/b` cannot both be refs.
      return false
    }
  }

  /** The commit and all before it, by SHA. Undefined if git wrote any of them. */
  #ancestry(sha: string): Map<string, StoredCommit> | undefined {
    const ancestry = new Map<string, StoredCommit>()
    const shas = new Set([sha])
    for (const each of shas) {
      const commit = this.#commits.get(each)
      if (!commit) return undefined
      ancestry.set(each, commit)
      for (const parent of commit.parents) shas.add(parent)
    }
    return ancestry
  }

  /** What `between` answers, where those commits form one line and so have only one order. */
  #chain(base: string | undefined, head: string): StoredCommit[] | undefined {
    const excluded = base ? this.#ancestry(base) : new Map()
    const ancestry = this.#ancestry(head)
    if (!excluded || !ancestry) return undefined
    const commits = [...ancestry.values()].filter(({ sha }) => !excluded.has(sha))
    const isLine = commits.every(({ parents }) => parents.filter((sha) => !excluded.has(sha)).length < 2)
    return isLine ? commits.reverse() : undefined
  }

  #onlyMergeBase(one: string, other: string): string | undefined {
    const others = this.#ancestry(other)
    const common = [...(this.#ancestry(one)?.values() ?? [])].filter(({ sha }) => others?.has(sha))
    const older = new Set(common.flatMap(({ parents }) => parents))
    const newest = common.filter(({ sha }) => !older.has(sha))
    return newest.length === 1 ? newest[0]?.sha : undefined
  }

  #once<Answer>(key: string, ask: () => Answer): Answer {
    const answer = (this.#known.get(key) as Answer | undefined) ?? ask()
    this.#known.set(key, answer)
    return answer
  }

  #run(args: string[]): string {
    return execFileSync('git', args, { ...this.#options, encoding: 'utf8', stdio: 'pipe' })
  }

  #ask(args: string[]): Buffer | undefined {
    const { status, stdout } = spawnSync('git', args, this.#options)
    return status === 0 ? stdout : undefined
  }
}
