import { Item } from '../sandbox/item.js'
import { BOT, type CheckRun, type Login, type Post, type Release, type TimelineEntry } from '../sandbox/model.js'
import { Pull } from '../sandbox/pull.js'
import type { Repository } from '../sandbox/repository.js'
import { paint, print, quote } from './screen.js'

const NAME_WIDTH = BOT.length + 1
const INDENT = NAME_WIDTH + 6

/** Prints what has happened in a repository. It knows nothing of the story: every line is read from the sandbox. */
export class ActivityLog {
  readonly #printed = new Set<Item | TimelineEntry | CheckRun | Release>()
  readonly #printedBodies = new Map<Post, string>()
  #botActed = false

  constructor(private readonly repo: Repository) {}

  /** Prints all that is new, and says whether the bot did any of it. */
  printNew(): boolean {
    this.#botActed = false
    for (const item of this.repo.items) {
      const runs = item instanceof Pull ? this.repo.checkRuns.filter((run) => run.headSha === item.headSha) : []
      const news = [item, ...item.timeline, ...runs].filter((fact) => !this.#printed.has(fact))
      for (const fact of news.sort((a, b) => a.id - b.id)) {
        this.#printed.add(fact)
        if (fact instanceof Item)
          this.#printLine(item, item.author, `opened ${item.isPull ? 'a pull request' : 'an issue'}: ${item.title}`)
        else if (!('event' in fact)) this.#printRun(item, fact)
        else if (fact.event === 'commented') this.#printComment(item, fact.comment, 'commented')
        else this.#printLine(item, fact.by, describe(item, fact))
      }
      // An edit leaves no entry in the timeline.
      const edited = item.comments.filter((comment) => this.#printedBodies.get(comment) !== comment.body)
      for (const comment of edited) this.#printComment(item, comment, 'edited its comment')
    }
    for (const release of this.repo.releases.filter((each) => !this.#printed.has(each))) this.#printRelease(release)
    return this.#botActed
  }

  #printRelease(release: Release): void {
    this.#printed.add(release)
    this.#printLine(
      undefined,
      release.by,
      `drafted the release ${paint('green', release.tag)}, for a person to publish`,
    )
    quote(release.body, INDENT)
  }

  #printComment(item: Item, comment: Post, what: string): void {
    this.#printedBodies.set(comment, comment.body)
    this.#printLine(item, comment.by, what)
    quote(comment.body, INDENT)
  }

  #printRun(item: Item, run: CheckRun): void {
    const conclusion = paint(run.conclusion === 'success' ? 'green' : 'yellow', run.conclusion ?? 'pending')
    this.#printLine(item, run.by, `ran the check ${run.name}: ${conclusion}${run.title ? ` (${run.title})` : ''}`)
    for (const { path, start_line, annotation_level } of run.annotations) {
      const source = this.repo.git.read(run.headSha, path)?.toString().split('\n')[start_line - 1] ?? ''
      print(`${' '.repeat(INDENT)}${paint('yellow', `${annotation_level} at ${path}:${start_line}`)}  ${source.trim()}`)
    }
  }

  #printLine(item: Item | undefined, by: Login, what: string): void {
    this.#botActed ||= by === BOT
    const name = paint(by === BOT ? 'magenta' : 'cyan', by.padEnd(NAME_WIDTH))
    print(`  ${paint('dim', (item ? `#${item.number}` : '').padEnd(4))}${name}${what}`)
  }
}

function describe(item: Item, entry: TimelineEntry): string {
  switch (entry.event) {
    case 'labeled':
      return `added the label ${paint('green', entry.label.name)}`
    case 'unlabeled':
      return `removed the label ${paint('red', entry.label.name)}`
    case 'milestoned':
      return `set the milestone ${paint('green', entry.milestone.title)}`
    case 'demilestoned':
      return `cleared the milestone ${paint('red', entry.milestone.title)}`
    case 'assigned':
      return `assigned ${entry.assignee}`
    case 'committed':
      return `pushed a change to ${item instanceof Pull ? item.files.map((file) => file.filename).join(', ') : ''}`
    case 'closed':
      return item.stateReason ? `closed it as ${item.stateReason.replace('_', ' ')}` : 'closed it'
    default:
      return `${entry.event} it`
  }
}
