import { once } from 'node:events'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { listen } from '../../../src/hosts/server/http.js'

const HALF_A_BODY = 'POST /echo HTTP/1.1\r\nhost: x\r\nx-github-delivery: abc\r\ncontent-length: 4\r\n\r\nab'

async function start(timeout: number, closingGrace = 10) {
  const logged: object[] = []
  const note = (level) => (fields) => logged.push({ level, id: fields.id })
  let onRequest = () => {}
  const requested = new Promise<void>((resolve) => (onRequest = resolve))
  const echo = async (request) => {
    onRequest()
    return { status: 200, text: await text(request) }
  }
  const listener = await listen(
    { 'POST /echo': echo },
    0,
    '127.0.0.1',
    { info: note('info'), warn: note('warn'), error: note('error') },
    {
      headersTimeout: timeout,
      requestTimeout: timeout,
      keepAliveTimeout: 60_000,
      connectionsCheckingInterval: 5,
      closingGrace,
    },
  )
  const send = async (start: string) => {
    const socket = connect(Number(new URL(listener.url).port), '127.0.0.1')
    await once(socket, 'connect')
    socket.write(start)
    return { socket, answer: text(socket).catch(() => '') }
  }
  return { listener, send, requested, logged }
}

test('a sender that stalls gets 408, which is no error of ours', async () => {
  const { listener, send, logged } = await start(150)
  const senders = await Promise.all(['POST /echo HT', HALF_A_BODY].map(send))
  for (const { answer } of senders) expect(await answer).toMatch(/^HTTP\/1.1 408/)
  await listener.close()
  await new Promise(setImmediate)
  expect(logged).toEqual([{ level: 'warn', id: 'abc' }])
})

test('closing cuts off connections that are silent or stalled', async () => {
  const { listener, send, requested } = await start(60_000)
  const senders = await Promise.all(['', 'POST /echo HT', HALF_A_BODY].map(send))
  await requested
  await listener.close()
  expect(await Promise.all(senders.map(({ answer }) => answer))).toEqual(['', '', ''])
})

test('closing lets a request that is under way be answered', async () => {
  const { listener, send, requested } = await start(60_000, 60_000)
  const { socket, answer } = await send(HALF_A_BODY)
  await requested
  const closed = listener.close()
  socket.write('cd')
  expect(await answer).toMatch(/^HTTP\/1.1 200.*abcd/s)
  await closed
})
