import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from './install.js';
import { dataFolder, freePort, startServer } from './server.js';

/** A real nginx on loopback, with a certificate of its own. `locations` is the inside of its `server` block. */
export async function startTlsProxy(locations: string) {
  const [folder, port] = [await dataFolder('nginx'), await freePort()];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
  const name = ['-subj', '/CN=proxy', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', ['req', '-x509', '-out', 'cert.pem', ...key, ...name], { cwd: folder, stdio: 'pipe' });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  // As root, it looks up the group `nobody`, which Debian lacks.
  const user = process.getuid?.() === 0 ? 'user root;' : '';
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${user} daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; ${locations} }
    }`,
  );
  const nginx = await program('nginx', { debian: 'nginx-light', conda: 'nginx' });
  const server = await startServer(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], folder, /RLIMIT_NOFILE/);
  return { ...server, origin: `https://127.0.0.1:${port}`, certificate: readFileSync(join(folder, 'cert.pem')) };
}
