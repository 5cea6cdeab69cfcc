import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'

const START_TIMEOUT_MS = 60_000

export type Variables = Readonly<Record<string, string>>

/** A server in a process of its own, on a free port of loopback. */
export class ServerProcess {
  readonly #exited: Promise<unknown>

  private constructor(
    readonly child: ChildProcess,
    readonly url: string,
  ) {
    this.#exited = once(child, 'exit')
  }

  /** Runs Node with `args`. It has an IPC channel, for a preloaded hook to answer on. */
  static async launch(args: readonly string[], variables: Variables): Promise<ServerProcess> {
    const port = await freePort()
    const env = { LOG_LEVEL: 'error', ...variables, PORT: String(port) }
    const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
    return new ServerProcess(child, `http://127.0.0.1:${port}`)
  }

  get hasExited(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null
  }

  /** Resolves once `path` answers. */
  async listening(path = '/healthz'): Promise<this> {
    const deadline = performance.now() + START_TIMEOUT_MS
    while (!(await fetch(this.url + path).catch(() => undefined))?.ok) {
      if (performance.now() > deadline) await this.stop('SIGKILL')
      if (this.hasExited) throw new Error('The server did not start.')
      await delay(50)
    }
    return this
  }

  /** Waits until its store holds no waiting delivery. False if that takes longer than `patienceMs`. */
  async drained(patienceMs: number): Promise<boolean> {
    const deadline = performance.now() + patienceMs
    while ((await this.gauge('plimsoll_queue_depth')) > 0) {
      if (performance.now() > deadline) return false
      await delay(100)
    }
    return true
  }

  async gauge(name: string): Promise<number> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text()
    const value = metrics
      .split('\n')
      .find((line) => line.startsWith(`${name} `))
      ?.slice(name.length)
    if (value === undefined) throw new Error(`/metrics has no ${name}.`)
    return Number(value)
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.child.kill(signal)
    await this.#exited
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return port
}
