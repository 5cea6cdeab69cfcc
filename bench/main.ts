import { cpus, totalmem } from 'node:os'
import { action } from './action.js'
import { api } from './api/api.js'
import { burndown } from './burndown.js'
import { burst } from './burst.js'
import { check } from './check.js'
import { faults } from './faults/faults.js'
import { type Benchmark, isMissed, row } from './figure.js'
import { heavy } from './heavy.js'
import { latency } from './latency.js'
import { load } from './load/load.js'
import { merge } from './merge.js'
import { notes } from './notes.js'
import { pull } from './pull.js'
import { release } from './release.js'
import { requests } from './requests.js'
import { review } from './review.js'
import { sweep } from './sweep.js'
import { triage } from './triage.js'

const BENCHMARKS = new Map<string, Benchmark>(
  Object.entries({
    requests,
    latency,
    burst,
    pull,
    heavy,
    review,
    merge,
    check,
    api,
    sweep,
    burndown,
    triage,
    notes,
    release,
    action,
    faults,
    load,
  }),
)

const wanted = process.argv.slice(2)
const unknown = wanted.find((name) => !BENCHMARKS.has(name))
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${[...BENCHMARKS.keys()].join(', ')}.`)
  process.exit(2)
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`)
for (const [name, measure] of BENCHMARKS) {
  if (wanted.length > 0 && !wanted.includes(name)) continue
  console.log(`\n${name}`)
  const figures = await measure()
  console.log(figures.map(row).join('\n'))
  if (figures.some(isMissed)) process.exitCode = 1
}
