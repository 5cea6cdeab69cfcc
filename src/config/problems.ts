import { z } from 'zod'
import { nearest } from '../core/nearest.js'
import { anyOf, code, oneLine } from '../core/text.js'

export interface ConfigProblem {
  readonly file: string
  readonly line: number
  /** Plain text that may hold the file's own words. It names the key, where there is one. */
  readonly message: string
}

export interface KeyProblem {
  readonly path: readonly PropertyKey[]
  readonly message: string
  /** The key takes another type of value. */
  readonly isWrongType?: boolean
}

export function formatProblem({ file, line, message }: ConfigProblem): string {
  return oneLine(`${file}:${line}: ${message}`)
}

const SHOWN_IN_MARKDOWN = 20

export function problemsAsMarkdown(problems: readonly ConfigProblem[]): string {
  const lines = problems.slice(0, SHOWN_IN_MARKDOWN).map((problem) => `- ${code(formatProblem(problem), 500)}`)
  if (problems.length > SHOWN_IN_MARKDOWN) lines.push(`- and ${problems.length - SHOWN_IN_MARKDOWN} more`)
  return lines.join('\n')
}

export function unknownKey(key: string, known: readonly string[], noun = 'key'): string {
  const suggestion = nearest(key, known)
  return `is not a known ${noun}. ${suggestion ? `Did you mean "${suggestion}"?` : `Use ${anyOf(known)}.`}`
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  string: 'text',
}

/** Words zod's issues so that each reads on from the name of its key. */
export const describeIssue: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : []
      return issue.keys.map((key) => unknownKey(key, known)).join('\n')
    }
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`
    case 'invalid_value':
      return `must be ${anyOf(issue.values.map(String))}`
    case 'too_small':
      if (issue.origin !== 'number') return 'must not be empty'
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
    case 'too_big':
      return `must be at most ${issue.maximum}`
    default:
      return undefined
  }
}

export function keyProblems(issues: readonly z.core.$ZodIssue[], parent: readonly PropertyKey[] = []): KeyProblem[] {
  return issues.flatMap((issue): KeyProblem[] => {
    const path = [...parent, ...issue.path]
    switch (issue.code) {
      case 'unrecognized_keys': {
        const messages = issue.message.split('\n')
        return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }))
      }
      case 'invalid_key':
        return keyProblems(issue.issues, path)
      case 'invalid_union':
        return unionProblems(issue, path)
      default:
        return [{ path, message: issue.message, isWrongType: isWrongShape({ ...issue, path: [] }) }]
    }
  })
}

function isWrongShape(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length > 0) return false
  if (issue.code === 'invalid_union') return issue.errors.every((branch) => branch.every(isWrongShape))
  return issue.code === 'invalid_type' || issue.code === 'invalid_value'
}

/** Reports from the branch whose shape the user meant, or else names every shape that would do. */
function unionProblems(issue: z.core.$ZodIssueInvalidUnion, path: readonly PropertyKey[]): KeyProblem[] {
  const meant = issue.errors.find((branch) => !branch.every(isWrongShape))
  if (meant) return keyProblems(meant, path)
  if (issue.message.startsWith('must be ')) return [{ path, message: issue.message, isWrongType: true }]
  const shapes = keyProblems(issue.errors.flat()).map(({ message }) => message.replace(/^must be /, ''))
  return [{ path, message: `must be ${anyOf([...new Set(shapes)])}`, isWrongType: true }]
}
