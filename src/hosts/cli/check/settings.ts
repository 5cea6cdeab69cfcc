import { compatibilityFor } from '../../../config/compatibility.js'
import { parseConfig } from '../../../engine/config.js'
import { NOTHING_CHECKED, readConfigFile, validConfig } from '../config-file.js'
import type { ConfigText } from '../config-text.js'

/** From a config's path or its text. False where it turns the check off. */
export async function settingsFrom(
  config: string | ConfigText,
  branch: string | undefined,
): Promise<ReturnType<typeof compatibilityFor>> {
  const result = typeof config === 'string' ? await readConfigFile(config) : parseConfig(config.name, config.text)
  return compatibilityFor(validConfig(result, NOTHING_CHECKED).compatibility, branch)
}
