import type { GitHubError } from '../../core/errors.js'
import { apiUrl, type Environment } from './environment.js'

/** GitHub's refusal, and what someone at a terminal can do about it. */
export function withRemedy({ message, status }: GitHubError, env: Environment): string {
  const remedies: Readonly<Record<number, string>> = {
    0: `Check the network, and that the API is at ${new URL(apiUrl(env)).host} (GITHUB_API_URL or GHE_HOST names another)`,
    301: "Use the repository's new name",
    302: 'Check that GITHUB_API_URL names the API, such as https://HOST/api/v3, and not the web site',
    401: 'Set GITHUB_TOKEN (or GH_TOKEN) to a token that has not expired, such as "gh auth token" prints',
    403: 'Check that the token has access to the repository',
    404: 'Check the spelling, and that the token has access to the repository',
  }
  const remedy = remedies[status]
  return remedy ? `${message.replace(/\.$/, '')}. ${remedy}.` : message
}
