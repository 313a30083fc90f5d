import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { execa } from 'execa';

export const SERVER_NAME = 'temporal.example.invalid';
const UNAUTHENTICATED = 16;

/** Writes `<name>.pem` and `<name>.key` for `ca`, the `server` and `client` that it signs, and a `stranger`. */
export async function makeCertificates(cwd) {
  const make = (name, ...more) =>
    execa(
      'openssl',
      `req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`
        .split(' ')
        .concat(more),
      { cwd },
    );
  const signed = ['-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'basicConstraints=critical,CA:FALSE'];
  await make('ca');
  await make('stranger');
  await make('server', ...signed, '-addext', `subjectAltName=DNS:${SERVER_NAME}`);
  await make('client', ...signed);
}

/** TLS on loopback before a Temporal server. It demands `apiKey` on every call if given one, else a client certificate. */
export async function tlsProxy(target, certificates, apiKey) {
  const [ca, cert, key] = ['ca.pem', 'server.pem', 'server.key'].map((name) => readFileSync(join(certificates, name)));
  const server = createSecureServer({ ca, cert, key, requestCert: !apiKey, rejectUnauthorized: !apiKey });
  const upstream = connect(`http://${target}`).on('error', () => {});
  const sessions = [upstream];
  server.on('session', (session) => sessions.push(session));
  server.on('stream', (stream, { authorization, ...headers }) => {
    stream.on('error', () => {});
    if (apiKey && authorization !== `Bearer ${apiKey}`) {
      // It repeats the key, as a careless gateway might.
      const refusal = { 'grpc-status': UNAUTHENTICATED, 'grpc-message': `Unknown: ${authorization}` };
      return stream.respond({ 'content-type': 'application/grpc', ...refusal }, { endStream: true });
    }
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    const trailers = {};
    call.on('trailers', (given) => Object.assign(trailers, given));
    call.on('response', (response) => {
      if (stream.destroyed) return;
      if ('grpc-status' in response) return stream.respond(response, { endStream: true });
      stream.respond(response, { waitForTrailers: true });
      call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
    });
    stream.on('close', () => call.destroy()).pipe(call);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const session of sessions) session.destroy();
  };
  return { address: `127.0.0.1:${server.address().port}`, close };
}
