/**
 * A keyword and a reference, as in `fixes #12`. GitHub closes that issue when a commit says so, and a pull request's
 * title goes into its merge or squash commit.
 */
export const CLOSING =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?: ?: ?| +)((?:(?:[\w.-]+\/[\w.-]+)?#|GH-|https?:\/\/\S+\/(?:issues|pull)\/)\d+)/gi
