import MarkdownIt from 'markdown-it'
import type { Config } from '../../config/schema.js'

/** Apart from the call, since the library's types lack `maxNesting`. */
const OPTIONS = { html: true, maxNesting: 12 }
const markdown = new MarkdownIt(OPTIONS).disable(['table', 'reference', 'lheading', 'inline'])

const UNANSWERED = '_no response_'

/** What stands under one heading. */
interface Answer {
  /** A dropdown's choices with commas between them, or what was typed into an input. */
  line?: string
  readonly ticked: string[]
}

const normal = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?, ?/g, ',')
    .trim()
    .toLowerCase()

/** Headings in code, quotations, lists and comments are no questions. Of two with one name, the first is. */
function answersIn(body: string): Map<string, Answer> {
  const answers = new Map<string, Answer>()
  const tokens = markdown.parse(body.replace(/^\ufeff/, ''), {})
  let answer: Answer | undefined
  for (const [index, { type, level, content }] of tokens.entries()) {
    if (level === 0 && answer && (type === 'fence' || type === 'code_block')) answer.line ??= ''
    if (type !== 'inline') continue
    const line = normal(content.split('\n', 1)[0] ?? '')
    if (level === 1 && tokens[index - 1]?.type === 'heading_open') {
      answer = { ticked: [] }
      if (!answers.has(line)) answers.set(line, answer)
    } else if (level === 1 && answer) {
      answer.line ??= line === UNANSWERED ? '' : line
    } else if (level === 3 && tokens[index - 2]?.type === 'list_item_open' && line.startsWith('[x] ')) {
      answer?.ticked.push(line.slice('[x] '.length))
    }
  }
  return answers
}

/** A choice may hold commas itself, so the longest are taken out of the line first. */
function chosenIn({ line = '', ticked }: Answer, choices: readonly string[]): string[] {
  let rest = `,${line},`
  return choices
    .toSorted((a, b) => b.length - a.length)
    .filter((choice) => {
      const before = rest
      if (normal(choice)) rest = rest.replace(`,${normal(choice)},`, ',\n,')
      return rest !== before || ticked.includes(normal(choice))
    })
}

/** The labels that `labels.forms` gives for the answers in an issue's body, as GitHub renders a form. */
export function labelsForAnswers(body: string, forms: Config['labels']['forms']): string[] {
  const answers = answersIn(body)
  const labels = Object.entries(forms).flatMap(([question, byChoice]) => {
    const answer = answers.get(normal(question))
    return answer ? chosenIn(answer, Object.keys(byChoice)).flatMap((choice) => byChoice[choice] ?? []) : []
  })
  return [...new Set(labels)]
}
