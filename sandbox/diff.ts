export interface FileChange {
  readonly filename: string
  readonly previous_filename?: string
  readonly status: 'added' | 'removed' | 'modified' | 'renamed'
  /** The blob at the head, or for a removed file at the base. */
  readonly sha: string
  readonly additions: number
  readonly deletions: number
  /** The hunks alone. A binary file and a plain rename have none. */
  readonly patch?: string
}

export const DIFF_ARGUMENTS = ['diff', '-z', '--raw', '--no-abbrev', '--patch', '--find-renames']

const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'removed', R: 'renamed' }
const RAW_RECORD = /:\d+ \d+ (\w+) (\w+) (?:(R)\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/gy

/** What git prints for `DIFF_ARGUMENTS`, as the files of GitHub's API. */
export function parseDiff(output: string): FileChange[] {
  const records = [...output.matchAll(RAW_RECORD)]
  const patches = output.slice(output.indexOf('\0\0') + 2)
  const sections = `\n${patches}`.replace(/\n$/, '').split('\ndiff --git ').slice(1)
  return records.map(([, before = '', after = '', renamed, previous, letter, filename = '']) => {
    // Git prints a change of type, such as a file to a link, as a removal and an addition.
    const patch = sections
      .splice(0, letter === 'T' ? 2 : 1)
      .flatMap((section) => /\n(@@ .*)/s.exec(section)?.[1] ?? [])
      .join('\n')
    return {
      filename,
      previous_filename: previous,
      status: STATUS[renamed ?? letter ?? ''] ?? 'modified',
      sha: letter === 'D' ? before : after,
      additions: patch.split('\n+').length - 1,
      deletions: patch.split('\n-').length - 1,
      ...(patch && { patch }),
    }
  })
}
