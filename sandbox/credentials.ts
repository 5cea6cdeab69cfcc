import { generateKeyPairSync, randomBytes, verify } from 'node:crypto'
import type { Login } from './model.js'

/** The App's key, and the tokens that have been handed out. */
export class Credentials {
  readonly #keys = generateKeyPairSync('rsa', { modulusLength: 2048 })
  readonly #holders = new Map<string, Holder>()
  readonly privateKey = this.#keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString()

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
    return verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      this.#keys.publicKey,
      Buffer.from(signature, 'base64url'),
    )
  }
}

export interface Holder {
  readonly login: Login
  readonly installation?: number
}
