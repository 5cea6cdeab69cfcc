import { Presets, SingleBar } from 'cli-progress'
import type { Output } from './terminal.js'

export interface ProgressBar {
  update(progress: { readonly phase: string; readonly done: number; readonly total: number }): void
  stop(): void
}

/** Draws only on a terminal, and leaves nothing behind. */
export function progressBar(stream: Output): ProgressBar {
  const format = '{phase} {bar} {value}/{total}'
  const bar = new SingleBar({ stream, format, clearOnComplete: true, linewrap: true }, Presets.shades_classic)
  return {
    update({ phase, done, total }) {
      if (!stream.isTTY) return
      if (!bar.isActive) bar.start(total, done, { phase })
      bar.setTotal(Math.max(total, done))
      bar.update(done, { phase })
    },
    stop: () => bar.stop(),
  }
}
