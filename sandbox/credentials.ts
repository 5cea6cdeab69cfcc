import { generateKeyPairSync, randomBytes, verify } from 'node:crypto'
import type { Login } from './model.js'

/** Made once, since it is slow and tests start many sandboxes. */
const KEYS = generateKeyPairSync('rsa', { modulusLength: 2048 })

/** The App's key, and the tokens that have been handed out. */
export class Credentials {
  readonly #holders = new Map<string, Holder>()
  readonly privateKey = KEYS.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString()

  issue(holder: Holder): string {
    const token = `sandbox_${randomBytes(12).toString('hex')}`
    this.#holders.set(token, holder)
    return token
  }

  holderOf(token: string): Holder | undefined {
    return this.#holders.get(token)
  }

  isSignedByApp(jwt: string): boolean {
    const [header, claims, signature = ''] = jwt.split('.')
    return verify('sha256', Buffer.from(`${header}.${claims}`), KEYS.publicKey, Buffer.from(signature, 'base64url'))
  }
}

export interface Holder {
  readonly login: Login
  readonly installation?: number
}
