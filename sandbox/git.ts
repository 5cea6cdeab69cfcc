import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

/** Contents by path; null deletes the file. */
export type Files = Readonly<Record<string, string | Buffer | null>>

export interface FileChange {
  readonly filename: string
  readonly previous_filename?: string
  readonly status: 'added' | 'removed' | 'modified' | 'renamed'
  readonly additions: number
  readonly deletions: number
}

export interface NewCommit {
  readonly ref: string
  readonly parent: string | undefined
  readonly files: Files
  readonly by: string
  readonly at: number
  readonly message: string
}

const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'removed', R: 'renamed' }

/** A repository's files and commits: a real, bare git repository. */
export class Git {
  /** Nothing of the user's own git settings. */
  readonly #options

  constructor(readonly directory: string) {
    this.#options = {
      env: { PATH: process.env.PATH, GIT_DIR: directory, GIT_CONFIG_NOSYSTEM: '1' },
      maxBuffer: Number.POSITIVE_INFINITY,
    }
    if (!existsSync(directory)) this.#run(['init', '--quiet', '--bare', '--template=', '--initial-branch=main'])
  }

  commit({ ref, parent, files, by, at, message }: NewCommit): string {
    const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, '\n']
    const script = [
      `commit ${ref}\nmark :1\ncommitter ${by} <${by}@example.com> ${Math.floor(at / 1000)} +0000\n`,
      ...data(message),
      parent ? `from ${parent}\n` : '',
      ...Object.entries(files).flatMap(([path, content]) =>
        content === null ? `D ${JSON.stringify(path)}\n` : [`M 644 inline ${JSON.stringify(path)}\n`, ...data(content)],
      ),
      '\nget-mark :1\n',
    ]
    return this.#run(
      ['fast-import', '--quiet', '--force'],
      Buffer.concat(script.map((part) => Buffer.from(part))),
    ).trim()
  }

  /** The commit that a branch or SHA names. */
  resolve(revision: string): string | undefined {
    return this.#ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`])
      ?.toString()
      .trim()
  }

  read(revision: string, path: string): Buffer | undefined {
    return this.blob(`${revision}:${path}`)
  }

  blob(oid: string): Buffer | undefined {
    return this.#ask(['cat-file', 'blob', '--end-of-options', oid])
  }

  entry(revision: string, path: string): { mode: number; oid: string } | undefined {
    const [mode, , oid] = this.#run(['--literal-pathspecs', 'ls-tree', revision, '--', path]).split(/\s/)
    return mode && oid ? { mode: Number.parseInt(mode, 8), oid } : undefined
  }

  mergeBase(base: string, head: string): string {
    return this.#run(['merge-base', base, head]).trim()
  }

  /** What `head` changed since its merge base with `base`. */
  changes(base: string, head: string): FileChange[] {
    const diff = (format: string) => this.#run(['diff', '-z', '--find-renames', format, `${base}...${head}`])
    const counts = [...diff('--numstat').matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?[^\0]+\0/g)]
    const names = [...diff('--name-status').matchAll(/(?:(R)\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g)]
    return names.map(([, renamed, previous, letter, filename = ''], index) => ({
      filename,
      previous_filename: previous,
      status: STATUS[renamed ?? letter ?? ''] ?? 'modified',
      additions: Number(counts[index]?.[1]) || 0,
      deletions: Number(counts[index]?.[2]) || 0,
    }))
  }

  #run(args: string[], input?: Buffer): string {
    return execFileSync('git', args, { ...this.#options, input, encoding: 'utf8', stdio: 'pipe' })
  }

  #ask(args: string[]): Buffer | undefined {
    const { status, stdout } = spawnSync('git', args, this.#options)
    return status === 0 ? stdout : undefined
  }
}
