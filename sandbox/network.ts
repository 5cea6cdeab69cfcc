import { setTimeout as delay } from 'node:timers/promises'
import { type ApiRequest, describeRequest, type Handler } from './exchange.js'

export interface Fault {
  /** `after` lets a write land and then reports failure, which is what tempts a client to write twice. */
  readonly when?: 'before' | 'after'
  readonly status?: number
  readonly headers?: Record<string, string>
}

/** Latency and faults, wrapped around an API that knows of neither. */
export class Network {
  latencyMs = 0
  /** Asked about every request. */
  fault: (request: ApiRequest) => Fault | undefined = () => undefined

  /** Fails the next request whose method and path match, as in `/POST .*\/comments/`. */
  failOnce(pattern: RegExp, fault: Fault = {}): void {
    const otherwise = this.fault
    let spent = false
    this.fault = (request) => {
      if (spent || !pattern.test(describeRequest(request))) return otherwise(request)
      spent = true
      return fault
    }
  }

  around(api: Handler): Handler {
    return async (request) => {
      if (this.latencyMs > 0) await delay(this.latencyMs)
      const fault = this.fault(request)
      if (!fault) return api(request)
      if (fault.when === 'after') await api(request)
      return { status: fault.status ?? 502, headers: fault.headers, body: { message: 'Injected fault' } }
    }
  }
}
