import type { Setting } from '../../config/merge.js'
import { configText, ON, settingsOf } from '../../config/parse.js'
import type { ConfigChain, Reader } from '../../core/repository.js'

function notifyIn(chain: ConfigChain): Setting | undefined {
  const under = (setting: Setting | undefined, key: string): Setting | undefined =>
    setting?.value.kind === 'map' ? setting.value.entries.get(key) : undefined
  return under(under(settingsOf(chain), 'release'), 'notify')
}

/** Whether the file that turns `release.notify` on, which may be a shared one, already did so at that time. */
export async function wasOnAt(time: number, reader: Reader): Promise<boolean> {
  const now = notifyIn((await reader.configFile()) ?? { files: [] })
  if (!now) return false
  const text = await reader.published.configAt(now.file, time)
  const then = text === undefined ? undefined : notifyIn({ files: [configText(now.file, text)] })
  return then?.value.kind === 'scalar' && ON.test(then.value.text)
}
