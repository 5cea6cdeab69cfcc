import { isListed, isPlimsoll } from '../../core/actor.js'
import { marked, markerOf } from '../../core/marker.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { checkSkew } from '../../policy/skew/check.js'
import { kubectlOutputsIn, versionsOf } from '../../policy/skew/kubectl-output.js'

const COMMENT_KIND = 'kubectl-hint'
const POLICY_URL = 'https://kubernetes.io/releases/version-skew-policy/#kubectl'
/** Someone else's words: a quoted reply, or the example that an issue template keeps in an HTML comment. */
const NOT_THEIR_OWN = /<!--[\s\S]*?(?:-->|$(?![\s\S]))|^[ \t]*>.*/gm

async function gather({ event, config, reader, self }: RunContext): Promise<{ violation: string } | undefined> {
  const { actor, item, post } = event
  const { compatibility, robots } = config
  if (!compatibility || !compatibility.kubectlHints || actor.isBot || isListed(actor, robots)) return undefined
  if (!post) return undefined

  const [violation] = kubectlOutputsIn(post.body.replace(NOT_THEIR_OWN, '')).flatMap(
    (output) => checkSkew(versionsOf(output), { components: compatibility.components }).violations,
  )
  if (!violation) return undefined

  // Even a new issue is looked at, since its event may come twice, or after a comment's.
  const comments = await reader.comments(item.number)
  const isSaid = comments.some(({ author, body }) => isPlimsoll(author, self) && markerOf(body)?.kind === COMMENT_KIND)
  return isSaid ? undefined : { violation: violation.message }
}

function decide({ violation }: { violation: string }): Plan {
  const text = [
    `The \`kubectl version\` output here shows a pair outside [the version skew policy](${POLICY_URL}): ${violation}`,
    'That may have nothing to do with this issue, but it is worth trying again with a `kubectl` in that range.',
  ]
  return [{ kind: 'comment', body: marked(COMMENT_KIND, {}, text.join('\n\n')) }]
}

/** Says, once an issue, that pasted `kubectl version` output shows an unsupported pair. */
export const kubectlHint = defineHandler({
  name: 'kubectl-hint',
  on: ['opened', 'commented'],
  when: ({ item, post }) => !item.isPull && /version/i.test(post?.body ?? ''),
  gather,
  decide,
})
