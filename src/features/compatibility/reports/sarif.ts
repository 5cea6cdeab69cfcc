import { code, printableJson } from '../../../core/text.js'
import type { Finding, Report, Severity, Skipped } from '../../../policy/report.js'
import type { RuleEntry } from '../../../policy/rule.js'
import { RULES } from '../../../policy/rules/registry.js'

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json'
const MANUAL = 'https://github.com/plimsoll-bot/plimsoll/blob/main/docs/reference/rules'
const FAMILIES: Readonly<Record<string, RuleEntry>> = RULES
const LEVELS = { breaking: 'error', notice: 'note' } satisfies Record<Severity, string>

/** SARIF 2.1.0, with all that GitHub's code scanning requires. */
export async function render({ findings, skipped, examined }: Report): Promise<string> {
  const rules = [...new Set([...examined, ...findings].map(({ rule }) => rule))]
  const run = {
    tool: { driver: { name: 'Plimsoll', rules: await Promise.all(rules.map(describeRule)) } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: skipped.map(notification) }],
    results: findings.map((finding) => result(finding, rules.indexOf(finding.rule))),
  }
  return printableJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] })
}

/** A family as a SARIF `reportingDescriptor`. GitHub requires all three of its texts. */
async function describeRule(family: string): Promise<object> {
  const { title = family, page } = (await FAMILIES[family]?.load()) ?? {}
  return {
    id: family,
    shortDescription: { text: title },
    fullDescription: {
      text: `${title}. An error means that something which works today will or may stop working; a note deserves a look.`,
    },
    help: {
      text: `Each alert says what to do. To turn this rule down, set compatibility.rules.${family} to notice or off in .github/plimsoll.yml, or list the path under compatibility.ignore.`,
    },
    helpUri: page && `${MANUAL}/${page}.md`,
    properties: { tags: ['compatibility'] },
  }
}

function result({ rule, id, severity, path, line, message, advice }: Finding, ruleIndex: number): object {
  return {
    ruleId: rule,
    ruleIndex,
    level: LEVELS[severity],
    message: plainMessage(`${message} ${advice}`),
    locations: [{ physicalLocation: { artifactLocation: artifact(path), region: { startLine: line } } }],
    // The one key that GitHub matches alerts by. A hash of the line would confuse two findings on it.
    partialFingerprints: { primaryLocationLineHash: id },
  }
}

function notification({ path, reason }: Skipped): object {
  if (path === '*') return { level: 'warning', message: plainMessage(reason) }
  return {
    level: 'warning',
    message: plainMessage(`${code(path)} was skipped. ${reason}`),
    locations: [{ physicalLocation: { artifactLocation: artifact(path) } }],
  }
}

function artifact(path: string): object {
  return { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' }
}

/** Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plainMessage(text: string): object {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text
  return { text: unlinked.replace(/[{}]/g, '$&$&') }
}
