import type { Caller } from './credentials.js'
import { type ApiRequest, describeRequest, type Handler, HttpError, type Reply } from './exchange.js'
import { answerQuery } from './graphql/endpoint.js'
import type { Hub } from './hub.js'
import { BOT } from './model.js'
import { accessRoutes } from './rest/access.js'
import { codeRoutes } from './rest/code.js'
import { deliveryRoutes } from './rest/deliveries.js'
import { gitRoutes } from './rest/git.js'
import { issueRoutes } from './rest/issues.js'
import { mergingRoutes } from './rest/merging.js'
import { milestoneRoutes } from './rest/milestones.js'
import { peopleRoutes } from './rest/people.js'
import { protectionRoutes } from './rest/protection.js'
import { rangeRoutes } from './rest/ranges.js'
import { registrationRoutes } from './rest/registration.js'
import { releaseRoutes } from './rest/releases.js'

const ROUTES = Object.entries({
  ...accessRoutes,
  ...issueRoutes,
  ...milestoneRoutes,
  ...peopleRoutes,
  ...protectionRoutes,
  ...codeRoutes,
  ...mergingRoutes,
  ...gitRoutes,
  ...rangeRoutes,
  ...releaseRoutes,
  ...deliveryRoutes,
  ...registrationRoutes,
  'POST /graphql': answerQuery,
}).map(([route, answer]) => ({
  pattern: new RegExp(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)').replace(/\*(\w+)/, '(?<$1>.+)')}$`),
  answer,
}))

function authenticate({ credentials }: Hub, { kind, token }: ApiRequest): Caller {
  const caller = kind === 'auth' ? credentials.isSignedByApp(token) && { login: BOT } : credentials.callerOf(token)
  if (!caller) throw new HttpError(401, 'Bad credentials')
  return caller
}

function dispatch(hub: Hub, request: ApiRequest): Reply {
  const caller = authenticate(hub, request)
  for (const { pattern, answer } of ROUTES) {
    const match = pattern.exec(describeRequest(request))
    if (match)
      return answer({ ...request, hub, caller, param: (name) => decodeURIComponent(match.groups?.[name] ?? '') })
  }
  throw new Error('no such route')
}

/** GitHub's API. What it cannot answer is told to `onUnsupported`, and gets a status that no client retries or ignores. */
export function api(hub: Hub, onUnsupported: (message: string) => void): Handler {
  return async (request) => {
    try {
      return dispatch(hub, request)
    } catch (error) {
      if (error instanceof HttpError)
        return { status: error.status, body: { message: error.message, ...error.details } }
      const message = `The sandbox cannot answer ${describeRequest(request)}: ${(error as Error).message}`
      onUnsupported(message)
      return { status: 400, body: { message } }
    }
  }
}
