import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Files, Git } from '../sandbox/git.js'
import { type Figure, percentile } from './figure.js'
import { peakMegabytes, REPORT_PEAK } from './memory.js'
import { BUILT_CLI } from './rig.js'
import { crd, mixedFiles } from './samples.js'

const RUNS = 5

interface Cost {
  readonly ms: number
  readonly mb: number
  readonly stdout: string
}

function node(args: readonly string[], runs: number): Cost {
  const samples = Array.from({ length: runs }, () => {
    const start = performance.now()
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: Infinity })
    return { ms: performance.now() - start, mb: peakMegabytes(stderr), stdout }
  })
  const median = (key: 'ms' | 'mb'): number =>
    percentile(
      samples.map((sample) => sample[key]),
      50,
    )
  return { ms: median('ms'), mb: median('mb'), stdout: samples[0]?.stdout ?? '' }
}

/** `plimsoll check` on one commit. A figure means nothing unless the check found what was planted. */
export function checkCommit(before: Files, after: Files, breaking: number, runs = RUNS): Cost {
  const directory = mkdtempSync(join(tmpdir(), 'plimsoll-bench-'))
  try {
    const git = new Git(join(directory, 'repo'))
    const commit = (files: Files, parent?: string): string =>
      git.commit({ ref: 'refs/heads/main', parent, files, by: 'ana', at: Date.now(), message: 'Change' })
    const base = commit(before)
    const range = ['--base', base, '--head', commit(after, base)]
    // Packed, as a clone's objects are.
    execFileSync('git', ['-C', git.directory, 'repack', '-adq'])
    const cost = node(
      [...REPORT_PEAK, BUILT_CLI, 'check', '-C', join(directory, 'repo'), ...range, '--format', 'json'],
      runs,
    )
    const report = JSON.parse(cost.stdout) as { findings: { severity: string }[]; skipped: unknown[] }
    if (breaking > 0 && report.skipped.length > 0) throw new Error(`skipped: ${JSON.stringify(report.skipped[0])}`)
    const found = report.findings.filter(({ severity }) => severity === 'breaking').length
    if (found !== breaking) throw new Error(`expected ${breaking} breaking findings, and got ${found}`)
    return cost
  } finally {
    rmSync(directory, { recursive: true })
  }
}

export async function check(): Promise<Figure[]> {
  const bare = node(['-e', '0'], RUNS).ms
  const ofSize = (sets: number, runs?: number): number =>
    checkCommit(mixedFiles(sets, 'before'), mixedFiles(sets, 'after'), 4 * sets, runs).ms
  const [ordinary, hundred, thousand] = [ofSize(1), ofSize(20, 3), ofSize(200, 3)]
  const large = checkCommit({ 'crd.yaml': crd('big', 6000) }, { 'crd.yaml': crd('big', 5999) }, 1, 3)
  const levels = Array.from({ length: 40 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]\n`)
  const bomb = checkCommit(
    { 'crd.yaml': crd('a', 2) },
    { 'crd.yaml': `l0: &l0 x\n${levels.join('')}${crd('a', 1)}` },
    0,
    3,
  )
  return [
    { name: 'node -e 0', value: bare, unit: 'ms' },
    { name: 'A commit of 5 files, of 5 kinds', value: ordinary, unit: 'ms', budget: 5 * bare + 500 },
    { name: '100 such files', value: hundred, unit: 'ms' },
    { name: '1,000 such files', value: thousand, unit: 'ms', budget: 12 * hundred },
    { name: 'A pair of 1 MB CRDs', value: large.mb, unit: 'MB', budget: 160 },
    { name: 'An alias bomb: time', value: bomb.ms, unit: 'ms', budget: 2000 },
    { name: 'An alias bomb: memory', value: bomb.mb, unit: 'MB', budget: 256 },
  ]
}
