import { LIBRARY_PATH, library } from '../demo/project.js'
import type { Demo } from '../demo/setup.js'
import { reportCheck } from '../sandbox/ci.js'
import type { Files } from '../sandbox/git.js'
import type { Item } from '../sandbox/item.js'

interface SceneDemo extends Demo {
  /** Waits until the bot has finished. */
  readonly settle: () => Promise<void>
}

interface Scene {
  /** Pushed to the default branch first. */
  readonly files?: Files
  /** A check to show under the comments. */
  readonly check?: string
  /** Plays the people's parts, and resolves with the item to draw. */
  readonly play: (demo: SceneDemo) => Promise<Item>
}

const CONFIG = '.github/plimsoll.yml'
const GATE = 'plimsoll/merge-gate'

/** By the name of the picture. */
export const SCENES: Readonly<Record<string, Scene>> = {
  triage: {
    async play({ repo, settle }) {
      const issue = repo.openIssue('ana', { title: 'Volumes fail to mount after the upgrade' })
      issue.comment('maya', 'I can reproduce this.\n/kind bug\n/priority critical-urgent\n/milestone v1.13')
      await settle()
      issue.comment('sam', '/priority backlog')
      return issue
    },
  },
  compatibility: {
    files: { [CONFIG]: '' },
    async play({ repo, sandbox }) {
      const pull = repo.openPull('ana', { title: 'Simplify hoist', files: { [LIBRARY_PATH]: library('sail') } })
      await sandbox.until(() => pull.comments.length > 0)
      return pull
    },
  },
  review: {
    files: {
      [CONFIG]: 'review: { enabled: true }',
      '.github/CODEOWNERS': '/docs/ @tom\n/api/ @maya\n',
    },
    check: GATE,
    async play({ repo, settle }) {
      repo.grant('maya', 'tom', 'write')
      const files = { 'api/retry.txt': 'retries', 'docs/retry.md': 'Retries' }
      const pull = repo.openPull('ana', { title: 'Retry a failed mount', files })
      await settle()
      await settle()
      pull.review('tom', '', 'approved')
      return pull
    },
  },
  'merge-gate': {
    files: { [CONFIG]: 'gate: true' },
    check: GATE,
    async play({ repo, settle }) {
      const pull = repo.openPull('ana', { title: 'WIP: Retry a failed mount', files: { 'retry.txt': 'retries' } })
      await settle()
      pull.comment('maya', '/hold until the schema lands')
      return pull
    },
  },
  merging: {
    files: { [CONFIG]: 'review: { enabled: true }\nmerge: { enabled: true }', OWNERS: 'approvers: [maya]' },
    async play({ repo, settle }) {
      const pull = repo.openPull('ana', { title: 'Retry a failed mount', files: { 'retry.txt': 'retries' } })
      reportCheck(repo, pull.headSha, 'unit', 'failure')
      await settle()
      await settle()
      pull.comment('maya', '/lgtm\n/approve')
      return pull
    },
  },
  lifecycle: {
    async play({ sandbox, repo, settle, plimsoll }) {
      const issue = repo.openIssue('sam', { title: 'Make the logo bigger' })
      await settle()
      sandbox.age(91)
      await plimsoll('sweep', repo.fullName, '--apply')
      return issue
    },
  },
  labels: {
    files: {
      [CONFIG]: `labels:
  paths: { area/storage: ["pkg/volume/**"] }
  titles: { kind/feature: [feat] }
  size: true
  require: [kind, priority]`,
    },
    play: async ({ repo }) =>
      repo.openPull('ana', {
        title: 'feat: retry a failed mount',
        files: { 'pkg/volume/mount.go': '// Retry.\n'.repeat(40) },
      }),
  },
  'release-notes': {
    files: { [CONFIG]: 'releaseNotes: { required: true }' },
    check: GATE,
    play: async ({ repo }) =>
      repo.openPull('ana', { title: 'Retry a failed mount', files: { 'retry.txt': 'retries' } }),
  },
  'cherry-pick': {
    async play({ repo, settle }) {
      repo.git.setRef('refs/heads/release-1.13', repo.push('maya', { VERSION: '1.13' }))
      const pull = repo.openPull('ana', { title: 'Retry a failed mount', files: { 'retry.txt': 'retries' } })
      pull.merge('maya')
      await settle()
      pull.comment('maya', '/cherry-pick release-1.13')
      return pull
    },
  },
  skew: {
    async play({ repo }) {
      const issue = repo.openIssue('ana', { title: 'Nodes fail to join after the upgrade' })
      issue.comment('ana', '/skew kube-apiserver=1.30 kubelet=1.26')
      return issue
    },
  },
}
