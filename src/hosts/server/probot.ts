import { type Logger, Probot, ProbotOctokit } from 'probot'
import type { ServerSettings } from './settings.js'

/** Probot's own retries would post a comment twice, and its throttle spaces writes across all installations. */
const PLAIN = { userAgent: 'plimsoll', retry: { enabled: false }, throttle: { enabled: false } }

export function createProbot(
  {
    appId,
    privateKey,
    webhookSecret,
    apiUrl,
  }: Pick<ServerSettings, 'appId' | 'privateKey' | 'webhookSecret' | 'apiUrl'>,
  log: Logger,
): Promise<Probot> {
  // Probot would renew a token at github.com, whatever the API's address.
  const { request } = new ProbotOctokit({ baseUrl: apiUrl, authStrategy: undefined, ...PLAIN })
  // Only the function form of `defaults` outranks Probot's.
  const Octokit = ProbotOctokit.defaults((options: { auth?: object }) => ({
    ...options,
    ...PLAIN,
    auth: { ...options.auth, request },
  }))
  return new Probot({ appId, privateKey, secret: webhookSecret, baseUrl: apiUrl, Octokit, log }).ready()
}
