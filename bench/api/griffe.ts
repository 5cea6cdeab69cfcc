import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Figure, percentile } from '../figure.js'
import { BUILT_CLI } from '../rig.js'

const RUNS = 9
const [BASE, HEAD] = ['8.1.8', '8.2.0']
const NAME = `plimsoll check on click ${HEAD}`

/** A time means nothing unless the program reported a removal. */
function msOf(program: string, args: readonly string[], cwd: string): number {
  const start = performance.now()
  const { stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8', env: { PATH: process.env.PATH } })
  const ms = performance.now() - start
  if (error || !/removed/.test(stdout + stderr)) throw new Error(`${program} found no removal: ${error ?? stderr}`)
  return ms
}

/** Both programs in turn, on the same two releases of click. */
export function againstGriffe(): Figure[] {
  const { BENCH_CLICK: click, BENCH_GRIFFE: griffe } = process.env
  if (!click || !griffe) {
    const skipped = "set BENCH_CLICK to a clone of pallets/click, and BENCH_GRIFFE to griffe's full path"
    return [{ name: NAME, value: Number.NaN, unit: 'ms', skipped }]
  }
  // griffe adds work trees and branches to the clone that it runs in.
  const clone = mkdtempSync(join(tmpdir(), 'plimsoll-bench-'))
  try {
    execFileSync('git', ['clone', '--quiet', '--', click, clone])
    const [ours, theirs]: [number[], number[]] = [[], []]
    for (let run = 0; run < RUNS; run++) {
      ours.push(msOf(process.execPath, [BUILT_CLI, 'check', '--base', BASE, '--head', HEAD], clone))
      theirs.push(msOf(griffe, ['check', 'click', '--search', 'src', '--against', BASE, '--base-ref', HEAD], clone))
    }
    const budget = percentile(theirs, 50)
    return [
      { name: `griffe check on click ${HEAD}`, value: budget, unit: 'ms' },
      { name: NAME, value: percentile(ours, 50), unit: 'ms', budget },
    ]
  } finally {
    rmSync(clone, { recursive: true })
  }
}
