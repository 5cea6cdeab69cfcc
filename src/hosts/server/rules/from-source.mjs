// The demo and the tests run the TypeScript, and a thread does not inherit their loaders. The build leaves this out.
import { register } from 'tsx/esm/api'

register()
await import('./main.js')
