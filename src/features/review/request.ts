import { actorOf, atLeast, isListed } from '../../core/actor.js'
import { DAY } from '../../core/clock.js'
import { ifDenied } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import { PeopleError } from '../../core/people.js'
import { peopleBehindBot } from '../../framework/authors.js'
import type { RunContext } from '../../framework/context.js'
import { type Handler, isOnPull } from '../../framework/feature.js'
import { hasAccess } from '../../framework/permissions.js'
import { reviewSoFar } from './gather.js'
import { chooseReviewers } from './owners/reviewers.js'
import { isNamedInOwners, type Review } from './review.js'

/** How many people may turn out not to be available before it gives up. Each costs a request or two. */
const MAX_PASSED_OVER = 20

/** Asks owners for a review of a pull request that has become ready. */
export const requestReviewers: Handler = {
  name: 'reviewers',
  on: ['opened', 'drafted', 'rerun'],
  when: isOnPull,
  async handle(context, { executor }) {
    const { config, reader } = context
    if (!config.review.enabled || config.review.request === 0 || !(await isDue(context))) return {}
    const review = await context.once(reviewSoFar)
    const owners = review.paths.map((path) => review.ownership.of(path))
    const named = [...new Set([...new Set(owners)].flatMap(({ byNearness }) => byNearness.flat()))]
    if (named.length === 0) return {}

    const { present, excluded } = await gatherStanding(review, context)
    excluded.push(...named.filter((login) => actorOf(login).isBot || isListed(actorOf(login), config.robots)))
    const choice = { wanted: config.review.request, present, excluded, seed: review.pull.number }
    if (chooseReviewers(owners, { ...choice, openRequests: new Map() }).length === 0) return {}
    const openRequests = await reader.openReviewRequests().catch(ifDenied(new Map<string, number>()))

    for (const limit = excluded.length + MAX_PASSED_OVER; excluded.length < limit; ) {
      const add = chooseReviewers(owners, { ...choice, openRequests })
      if (add.length === 0) break
      const unavailable: string[] = []
      for (const login of add) if (!(await mayReview(login, review, context))) unavailable.push(login)
      if (unavailable.length === 0) {
        const [failure] = await executor.apply([{ kind: 'people', roster: 'reviewers', add, remove: [] }])
        if (!(failure?.error instanceof PeopleError)) break
        unavailable.push(...failure.error.refusals.map(({ name }) => name))
        present.push(...add.filter((login) => !unavailable.includes(login)))
      }
      excluded.push(...unavailable)
    }
    return {}
  },
}

/** A recheck is the first sight of a backport of ours, and of a pull request whose opening went unheard. */
async function isDue(context: RunContext): Promise<boolean> {
  const { state, isDraft, updatedAt } = await context.pull()
  if (state !== 'open' || isDraft) return false
  if (involves(context.event, 'opened', 'drafted')) return true
  return context.now.getTime() - updatedAt < DAY && !(await context.once(reviewSoFar)).comment
}

async function gatherStanding(
  { pull, reviews, record }: Review,
  context: RunContext,
): Promise<{ present: string[]; excluded: string[] }> {
  const events = (await context.reader.rosterEvents(pull.number)).filter(({ roster }) => roster === 'reviewers')
  const latest = [...new Map(events.map((event) => [event.name.toLowerCase(), event])).values()]
  const names = (isRemoval: boolean): string[] =>
    latest.filter((event) => event.isRemoval === isRemoval).map(({ name }) => name)
  const authors = [
    pull.author.login,
    ...(await peopleBehindBot(pull, context)),
    ...(record.pushers ?? []).map(({ by }) => by),
  ]
  return {
    present: [...names(false), ...reviews.map(({ author }) => author.login)].map((login) => login.toLowerCase()),
    excluded: [...authors, ...names(true)].map((login) => login.toLowerCase()),
  }
}

async function mayReview(login: string, review: Review, { reader }: RunContext): Promise<boolean> {
  const lookUp = isNamedInOwners(login, review)
    ? hasAccess(actorOf(login), reader)
    : reader.roleOf(login).then((role) => atLeast(role, 'write'))
  return lookUp.catch(ifDenied(false))
}
