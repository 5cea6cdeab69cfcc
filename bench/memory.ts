const ON_EXIT = `import { readFileSync } from 'node:fs'
process.on('exit', () => console.error(readFileSync('/proc/self/status', 'utf8')))`

/** Node's flags for a child to print its peak memory. Linux only: `maxRSS` would start from the parent's size. */
export const REPORT_PEAK = ['--import', `data:text/javascript,${encodeURIComponent(ON_EXIT)}`]

export function peakMegabytes(stderr: string): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(stderr)?.[1]) / 1024
}
