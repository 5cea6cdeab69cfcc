import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

/** Partial clones are allowed, and a commit neither waits for the disk nor starts a second git. */
const SETTINGS = '[uploadpack]\nallowFilter = true\n[core]\nfsync = none\n[maintenance]\nauto = false\n'

export function emptyDirectory() {
  return mkdtempSync(join(tmpdir(), 'repo-'))
}

/** A real git repository in a scratch directory. */
export class Repository {
  private constructor(readonly path: string) {}

  static create() {
    const repository = new Repository(emptyDirectory())
    repository.git('init', '--initial-branch=main', '--template=')
    appendFileSync(join(repository.path, '.git/config'), SETTINGS)
    return repository
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org']
    return execFileSync('git', [...identity, ...args], { cwd: this.path, env, encoding: 'utf8', stdio: 'pipe' }).trim()
  }

  /** Writes the files, deletes those that are null, and returns the new commit's id. */
  commit(files: Record<string, string | null> = {}) {
    for (const [name, text] of Object.entries(files)) {
      const file = join(this.path, name)
      mkdirSync(dirname(file), { recursive: true })
      if (text === null) rmSync(file)
      else writeFileSync(file, text)
    }
    this.git('add', '--all')
    this.git('commit', '--allow-empty', '--message=Change')
    return this.git('rev-parse', 'HEAD')
  }

  clone(...flags: string[]) {
    const clone = new Repository(emptyDirectory())
    this.git('clone', ...flags, pathToFileURL(this.path).href, clone.path)
    return clone
  }
}
