import { count } from '../../../core/text.js'
import { fullDate } from '../../../framework/page/dates.js'
import { type Html, html, link } from '../../../framework/page/html.js'
import { badge, barTable, fact, row } from '../../../framework/page/parts.js'
import {
  type Blocker,
  type BreakingPull,
  type ItemLink,
  type ReportedItem,
  type Tally,
  unnamedObstacles,
} from '../report.js'

export function blockerRow(blocker: Blocker, release: string): Html {
  const { milestone, backports, reopenedAt, linkedPulls } = blocker
  const pulls = linkedPulls.map(
    (pull) => html`<span>${link(pull.url, html`pull request ${referenceTo(pull, blocker)}`)} is ${pull.state}</span> `,
  )
  return row(blocker, [
    ...backports.flatMap(({ branch, state, pull }) => [
      badge(state === 'failed' ? 'bad' : 'warn', `Backport ${state}`),
      html`<span>${pull !== null && html`${link(pull.url, html`#${pull.number}`)} `}to <bdi>${branch}</bdi></span> `,
    ]),
    milestone !== null && milestone !== release && html`<span>in <bdi>${milestone}</bdi></span> `,
    reopenedAt !== null && badge('bad', `Reopened ${fullDate(reopenedAt)}`),
    blocker.owners.length === 0 ? badge('warn', 'No owner') : fact(blocker.owners.join(', ')),
    fact(blocker.ageDays === 0 ? 'opened today' : `${count(blocker.ageDays, 'day')} old`),
    fact(activityOf(blocker)),
    blocker.type === 'issue' && pulls.length === 0 && fact('no linked pull request'),
    ...pulls,
    ...blocker.blockedBy.map(
      (issue) =>
        html`<span>blocked by ${link(issue.url, html`${referenceTo(issue, blocker)} <bdi>${issue.title}</bdi>`)}</span> `,
    ),
    ...unnamedObstacles(blocker).map((obstacle) => fact(`waits for ${obstacle}`)),
  ])
}

export function breakingRow(pull: BreakingPull): Html {
  return row(pull, [
    pull.mergedAt === null ? badge('warn', 'Open') : badge('bad', `Merged ${fullDate(pull.mergedAt)}`),
    fact(pull.author),
    !pull.inMilestone && fact('in no milestone'),
  ])
}

export function itemRow(item: ReportedItem): Html {
  return row(item, [item.owners.length > 0 && fact(item.owners.join(', ')), fact(activityOf(item))])
}

export function tallyTable(heading: string, tallies: readonly Tally[]): Html {
  if (tallies.length === 0) return html`<p class="none">None.</p>`
  const bars = tallies.map(({ name, ...counts }) => ({
    ...counts,
    name: name === null ? html`<em>No ${heading}</em>` : html`<bdi>${name}</bdi>`,
  }))
  return barTable(['Label', 'Open', 'Closed'], bars)
}

/** A number alone would be taken for this repository's. */
function referenceTo(pull: ItemLink, from: ItemLink): string {
  const repositoryOf = ({ url }: ItemLink): string => url.split('/').slice(-4, -2).join('/')
  return `${repositoryOf(pull) === repositoryOf(from) ? '' : repositoryOf(pull)}#${pull.number}`
}

function activityOf({ idleDays }: ReportedItem): string {
  return idleDays === 0 ? 'active today' : `idle for ${count(idleDays, 'day')}`
}
