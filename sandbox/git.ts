import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DIFF_ARGUMENTS, type FileChange, parseDiff } from './diff.js'
import { type Login, timestamp } from './model.js'

/** Contents by path; null deletes the file. */
export type Files = Readonly<Record<string, string | Buffer | { readonly executable: string } | null>>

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

/** A repository's files and commits: a real, bare git repository. */
export class Git {
  /** Nothing of the user's own git settings. */
  readonly #options
  /** Answers about objects, which never change. Starting git is most of what a test costs. */
  readonly #known = new Map<string, unknown>()

  constructor(readonly directory: string) {
    this.#options = {
      env: { PATH: process.env.PATH, GIT_DIR: directory, GIT_CONFIG_NOSYSTEM: '1' },
      maxBuffer: Number.POSITIVE_INFINITY,
    }
    if (existsSync(directory)) return
    for (const folder of ['objects', 'refs']) mkdirSync(join(directory, folder), { recursive: true })
    writeFileSync(join(directory, 'HEAD'), 'ref: refs/heads/main\n')
    writeFileSync(join(directory, 'config'), '[core]\nbare = true\nfsync = none\n[fastimport]\nunpackLimit = 0\n')
  }

  commit({ ref, parent, files, by, at, message }: NewCommit): string {
    const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, '\n']
    const script = [
      `commit ${ref}\nmark :1\ncommitter ${by} <${by}@example.com> ${Math.floor(at / 1000)} +0000\n`,
      ...data(message),
      parent ? `from ${parent}\n` : '',
      ...Object.entries(files).flatMap(([path, content]) => {
        if (content === null) return `D ${JSON.stringify(path)}\n`
        const [mode, bytes] =
          typeof content === 'string' || Buffer.isBuffer(content) ? [644, content] : [755, content.executable]
        return [`M ${mode} inline ${JSON.stringify(path)}\n`, ...data(bytes)]
      }),
      '\nget-mark :1\n',
    ]
    const sha = this.#run(
      ['fast-import', '--quiet', '--force'],
      Buffer.concat(script.map((part) => Buffer.from(part))),
    ).trim()
    this.#known.set(`commit ${sha}`, sha)
    return sha
  }

  /** The commit that a branch or SHA names. */
  resolve(revision: string): string | undefined {
    const branch = revision === 'HEAD' ? 'main' : revision.replace(/^refs\/heads\//, '')
    const file = join(this.directory, 'refs/heads', branch)
    if (/^\w[\w/-]*(\.\w+)*$/.test(branch) && statSync(file, { throwIfNoEntry: false })?.isFile()) {
      return readFileSync(file, 'utf8').trim()
    }
    const parse = () =>
      this.#ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`])
        ?.toString()
        .trim()
    return /^[\da-f]{40}$/.test(revision) ? this.#once(`commit ${revision}`, parse) : parse()
  }

  read(revision: string, path: string): Buffer | undefined {
    const entry = this.entry(revision, path)
    return entry && this.#once(`blob ${entry.oid}`, () => this.blob(entry.oid))
  }

  blob(oid: string): Buffer | undefined {
    return this.#ask(['cat-file', 'blob', '--end-of-options', oid])
  }

  entry(revision: string, path: string): { mode: number; oid: string } | undefined {
    const sha = this.resolve(revision)
    if (!sha) return undefined
    return this.#once(`entries ${sha}`, () => {
      const records = this.#run(['ls-tree', '-z', '-r', '-t', sha]).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)
      return new Map(
        Array.from(records, ([, mode = '', oid = '', name]) => [name, { mode: Number.parseInt(mode, 8), oid }]),
      )
    }).get(path)
  }

  /** The files under a directory, each as a line of its mode, blob and path. */
  list(revision: string, directory: string): string[] {
    return this.#run(['ls-tree', '-r', revision, '--', directory]).split('\n').filter(Boolean)
  }

  mergeBase(base: string, head: string): string {
    const ends = [base, head].map((end) => this.resolve(end) ?? end)
    return this.#once(`merge-base ${ends.join()}`, () => this.#run(['merge-base', ...ends]).trim())
  }

  /** What `head` changed since its merge base with `base`. */
  changes(base: string, head: string): FileChange[] {
    const range = [base, head].map((end) => this.resolve(end) ?? end).join('...')
    return this.#once(`diff ${range}`, () => parseDiff(this.#run([...DIFF_ARGUMENTS, range])))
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
    return this.#run(['tag', '--list']).split('\n').filter(Boolean)
  }

  show(sha: string): StoredCommit {
    const [commit] = this.log('-1', sha)
    if (!commit) throw new Error(`there is no commit ${sha}`)
    return commit
  }

  /** Writes a commit that no branch points to. */
  store({ tree, parents, author, committer, message }: Commit): string {
    const line = ({ name, email, date }: Signature) => `${name} <${email}> ${Date.parse(date) / 1000} +0000`
    const header = [`tree ${tree}`, ...parents.map((sha) => `parent ${sha}`)]
    const text = [...header, `author ${line(author)}`, `committer ${line(committer)}`, '', message].join('\n')
    return this.#run(['hash-object', '-w', '-t', 'commit', '--stdin'], Buffer.from(text)).trim()
  }

  /** The tree of their merge, or undefined if they conflict. */
  mergeTree(ours: string, theirs: string): string | undefined {
    return this.#ask(['merge-tree', '--write-tree', ours, theirs])?.toString().trim()
  }

  /** The tips of the branches, by name. */
  branches(): Map<string, string> {
    const lines = this.#run(['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads'])
    return new Map([...lines.matchAll(/(.+) (\w+)/g)].map(([, name = '', sha = '']) => [name, sha]))
  }

  /** Null deletes it. False if git refuses the name. */
  setRef(ref: string, sha: string | null): boolean {
    return this.#ask(sha ? ['update-ref', ref, sha] : ['update-ref', '-d', ref]) !== undefined
  }

  #once<Answer>(key: string, ask: () => Answer): Answer {
    const answer = (this.#known.get(key) as Answer | undefined) ?? ask()
    this.#known.set(key, answer)
    return answer
  }

  #run(args: string[], input?: Buffer): string {
    return execFileSync('git', args, { ...this.#options, input, encoding: 'utf8', stdio: 'pipe' })
  }

  #ask(args: string[]): Buffer | undefined {
    const { status, stdout } = spawnSync('git', args, this.#options)
    return status === 0 ? stdout : undefined
  }
}
