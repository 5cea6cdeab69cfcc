// Checks each of a repository's last first-parent commits against its parent, for a person to read the findings.
import { Command } from 'commander'
import { Git } from '../src/git/git.js'
import { changeBetween } from '../src/hosts/cli/check/run.js'
import { checkCompatibility, type Settings } from '../src/policy/index.js'
import { RULES } from '../src/policy/rules/registry.js'

const program = new Command('npm run replay --')
  .argument('<repository...>', 'git directories')
  .option('--last <count>', 'how many commits', '200')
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
  const lines = await git.records([...history, '--'])
  const totals = { commits: 0, breaking: 0, withBreaking: 0, announced: 0, unreleased: 0, withSkipped: 0 }
  console.log(`\n${directory} at ${lines[0]?.slice(0, 10)}`)
  for (const line of lines) {
    const [head = '', base] = line.split(' ')
    if (!base) continue
    const { findings, skipped } = await checkCompatibility(await changeBetween(git, base, head), settings)
    const breaking = findings.filter(({ severity }) => severity === 'breaking')
    for (const { severity, rule, path, line, message } of options.notices ? findings : breaking) {
      console.log(`${head.slice(0, 10)} ${severity} ${rule} ${path}:${line} ${message}`)
    }
    for (const { path, reason } of skipped) console.log(`${head.slice(0, 10)} skipped ${path} ${reason}`)
    // What an author announces is no judgement of the rules, so it is counted apart.
    const judged = breaking.filter(({ rule }) => rule !== 'announced')
    totals.commits++
    totals.breaking += judged.length
    totals.withBreaking += Number(judged.length > 0)
    totals.announced += breaking.length - judged.length
    totals.unreleased += findings.filter(({ message }) => message.includes('breaks nothing that was released')).length
    totals.withSkipped += Number(skipped.length > 0)
  }
  console.log(JSON.stringify(totals))
}
