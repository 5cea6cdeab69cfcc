import { compatibilityFor } from '../../../config/compatibility.js'
import { parseChain } from '../../../engine/config.js'
import { NOTHING_CHECKED, readConfigFile, validConfig, withParents } from '../config-file.js'
import type { ConfigOrigin } from '../config-parents.js'
import type { ConfigText } from '../config-text.js'

/** From a config's path or its text. False where it turns the check off. */
export async function settingsFrom(
  config: string | ConfigText,
  branch: string | undefined,
  origin: ConfigOrigin,
): Promise<ReturnType<typeof compatibilityFor>> {
  const result =
    typeof config === 'string'
      ? await readConfigFile(config, origin)
      : parseChain(await withParents(config.name, config.text, origin))
  return compatibilityFor(validConfig(result, NOTHING_CHECKED).compatibility, branch)
}
