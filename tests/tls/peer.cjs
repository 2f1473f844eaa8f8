// An HTTPS server and client for other processes. As a program, it takes a job as JSON and prints
// either its port or what the server said over each group.
const { once } = require('node:events');
const https = require('node:https');
const { text } = require('node:stream/consumers');

const host = '127.0.0.1';

async function listen(certificate, groups) {
  const options = { ...certificate, ecdhCurve: groups.join(':') };
  const server = https.createServer(options, (_, response) => response.end('hello'));
  await once(server.listen(0, host), 'listening');
  return server;
}

/** The client offers one group, so an answer shows that it was agreed. */
async function greet({ cert }, port, ecdhCurve) {
  const [response] = await once(
    https.get({ host, port, ca: cert, ecdhCurve, agent: false }),
    'response',
  );
  return text(response);
}

function failureOf(task) {
  try {
    task();
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}

async function main({ install, certificate, groups, port }) {
  if (install) require('lattice-kem/tls').installTlsGroups({ research: true });
  if (!port) return (await listen(certificate, groups)).address().port;
  const said = {};
  for (const group of groups) said[group] = await greet(certificate, port, group);
  return said;
}

module.exports = { failureOf, greet, listen };
if (require.main === module)
  main(JSON.parse(process.argv[2])).then(JSON.stringify).then(console.log);
