// Checks each of a repository's last first-parent commits against its parent, for a person to read the findings.
import { Command } from 'commander'
import { gitChangeSource } from '../src/git/change-source.js'
import { Git } from '../src/git/git.js'
import { checkCompatibility, type Settings } from '../src/policy/index.js'
import { RULES } from '../src/policy/rules/registry.js'

const program = new Command('npm run replay --')
  .argument('<repository...>', 'git directories')
  .option('--last <count>', 'how many commits', '300')
  .option('--head <revision>', 'where to count back from', 'HEAD')
  .option('--rules <families>', 'only these, separated by commas')
  .option('--oldest <minor>', 'the oldest supported cluster')
  .option('--notices', 'print notices too')
  .parse()
const options = program.opts<{ last: string; head: string; rules?: string; oldest?: string; notices?: boolean }>()

const unwanted = Object.keys(RULES).filter((rule) => options.rules?.split(',').includes(rule) === false)
const settings: Settings = {
  kubernetes: { oldest: options.oldest },
  rules: Object.fromEntries(unwanted.map((rule) => [rule, 'off'])),
}

for (const directory of program.args) {
  const git = await Git.open(directory)
  const history = ['rev-list', '--first-parent', '--parents', '-n', options.last, '--end-of-options', options.head]
  const totals = { commits: 0, breaking: 0, withNotices: 0, withSkipped: 0 }
  console.log(`\n${directory}`)
  for (const line of await git.records([...history, '--'])) {
    const [head = '', base] = line.split(' ')
    if (!base) continue
    const { findings, skipped } = await checkCompatibility(await gitChangeSource(git, { base, head }), settings)
    const breaking = findings.filter(({ severity }) => severity === 'breaking')
    for (const { severity, rule, path, line, message } of options.notices ? findings : breaking) {
      console.log(`${head.slice(0, 10)} ${severity} ${rule} ${path}:${line} ${message}`)
    }
    for (const { path, reason } of skipped) console.log(`${head.slice(0, 10)} skipped ${path} ${reason}`)
    totals.commits++
    // One commit and family count as one finding.
    totals.breaking += new Set(breaking.map(({ rule }) => rule)).size
    totals.withNotices += Number(findings.length > breaking.length)
    totals.withSkipped += Number(skipped.length > 0)
  }
  console.log(JSON.stringify(totals))
}
