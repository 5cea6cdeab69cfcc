import { type Logger, Probot, ProbotOctokit } from 'probot'
import type { ServerSettings } from './settings.js'

/**
 * Probot's own retries would post a comment twice, and its throttle spaces writes across all installations.
 * Only the function form of `defaults` outranks Probot's.
 */
const Octokit = ProbotOctokit.defaults((options: object) => ({
  ...options,
  userAgent: 'plimsoll',
  retry: { enabled: false },
  throttle: { enabled: false },
}))

export function createProbot(
  { appId, privateKey, webhookSecret, apiUrl }: ServerSettings,
  log: Logger,
): Promise<Probot> {
  return new Probot({ appId, privateKey, secret: webhookSecret, baseUrl: apiUrl, Octokit, log }).ready()
}
