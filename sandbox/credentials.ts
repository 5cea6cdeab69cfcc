import { generateKeyPairSync, randomBytes, verify } from 'node:crypto'
import type { Login } from './model.js'

/** Made once, since it is slow and tests start many sandboxes. */
const KEYS = generateKeyPairSync('rsa', { modulusLength: 2048 })

/** The App's key, and the tokens that have been handed out. */
export class Credentials {
  readonly #callers = new Map<string, Caller>()
  readonly privateKey = KEYS.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString()

  issue(caller: Caller): string {
    const token = `sandbox_${randomBytes(12).toString('hex')}`
    this.#callers.set(token, caller)
    return token
  }

  callerOf(token: string): Caller | undefined {
    return this.#callers.get(token)
  }

  isSignedByApp(jwt: string): boolean {
    const [header, claims, signature = ''] = jwt.split('.')
    return verify('sha256', Buffer.from(`${header}.${claims}`), KEYS.publicKey, Buffer.from(signature, 'base64url'))
  }
}

export interface Caller {
  readonly login: Login
  readonly installation?: number
}
