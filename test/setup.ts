import fc from 'fast-check'

fc.configureGlobal({ seed: 1876 })

// The default API host is the real GitHub, so a test that forgets to name its own must land on a closed port.
process.env.GITHUB_API_URL = 'http://127.0.0.1:9'
