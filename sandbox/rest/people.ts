import { HttpError } from '../exchange.js'
import type { Item } from '../item.js'
import { issueJson } from '../item.js'
import { type Json, type Login, sameName } from '../model.js'
import { userJson } from '../shapes.js'
import { type Call, created, fieldsOf, itemOf, ok, type Routes } from './route.js'

const MAX_ASSIGNEES = 10

/** The account as GitHub spells it, if it is one of these. */
const among = (logins: readonly Login[], login: Login): Login | undefined =>
  logins.find((each) => sameName(each, login))

const collaborators = ({ repo }: Item): Login[] => [...Object.keys(repo.roles), ...repo.owner.members]
const assigneesIn = (call: Call): Login[] => fieldsOf<{ assignees: Login[] }>(call, 'assignees').assignees ?? []

/** One name that is no collaborator's fails them all. */
function reviewersIn(call: Call): string[] {
  const item = itemOf(call)
  const { owner, fullName } = item.repo
  const asked = fieldsOf<{ reviewers: Login[]; team_reviewers: string[] }>(call, 'reviewers', 'team_reviewers')
  const known = [...collaborators(item), ...Object.keys(owner.teams).map((slug) => `${owner.login}/${slug}`)]
  return [...(asked.reviewers ?? []), ...(asked.team_reviewers ?? []).map((slug) => `${owner.login}/${slug}`)].map(
    (name) => {
      const found = among(known, name)
      if (found) return found
      throw new HttpError(
        422,
        `Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator of the ${fullName} repository.`,
      )
    },
  )
}

function withReviewers(item: Item): Json {
  return { ...issueJson(item), requested_reviewers: item.reviewers.filter((name) => !name.includes('/')).map(userJson) }
}

export const peopleRoutes: Routes = {
  /** Whoever cannot be assigned is left out without a word. */
  'POST /repos/:owner/:repo/issues/:number/assignees': (call) => {
    const item = itemOf(call)
    const eligible = [...collaborators(item), item.author, ...item.comments.map(({ by }) => by)]
    for (const login of assigneesIn(call).flatMap((name) => among(eligible, name) ?? [])) {
      if (item.assignees.length < MAX_ASSIGNEES) item.assign(call.caller.login, login)
    }
    return created(issueJson(item))
  },

  'DELETE /repos/:owner/:repo/issues/:number/assignees': (call) => {
    const item = itemOf(call)
    for (const login of assigneesIn(call)) item.unassign(call.caller.login, login)
    return ok(issueJson(item))
  },

  'POST /repos/:owner/:repo/pulls/:number/requested_reviewers': (call) => {
    const item = itemOf(call)
    const names = reviewersIn(call)
    if (among(names, item.author)) throw new HttpError(422, 'Review cannot be requested from pull request author.')
    for (const name of names) item.requestReview(call.caller.login, name)
    return created(withReviewers(item))
  },

  'DELETE /repos/:owner/:repo/pulls/:number/requested_reviewers': (call) => {
    const item = itemOf(call)
    for (const name of reviewersIn(call)) item.withdrawRequest(call.caller.login, name)
    return ok(withReviewers(item))
  },
}
