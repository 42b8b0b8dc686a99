// TLS and SASL, from the Java client's option names.
import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import type { KafkaOptions } from './platform.ts';

export interface Sasl {
  mechanism: string;
  username: string;
  password: string;
}

const givenUnder = (prefix: string, options: KafkaOptions) =>
  Object.keys(options).find((key) => key.startsWith(prefix));

function fromJaas(options: KafkaOptions, key: string): string | undefined {
  const pairs = options['kafka.sasl.jaas.config']?.matchAll(
    /(\w+)\s*=\s*(?:(["'])((?:\\.|(?!\2)[^\\])*)\2|([^\s;"']+))/g,
  );
  const [, , , quoted, bare] = [...(pairs ?? [])].find(([, name]) => name === key) ?? [];
  return quoted?.replace(/\\(.)/g, '$1') ?? bare;
}

/** Throws where the options do not add up. */
export function saslOf(options: KafkaOptions): Sasl | undefined {
  if (!options['kafka.security.protocol'].startsWith('SASL')) {
    const stray = givenUnder('kafka.sasl.', options);
    if (stray) throw new Error(`${stray} needs kafka.security.protocol to be SASL_SSL or SASL_PLAINTEXT`);
    return undefined;
  }
  const mechanism = options['kafka.sasl.mechanism'];
  const username = options['kafka.sasl.username'] ?? fromJaas(options, 'username');
  const password = options['kafka.sasl.password'] ?? fromJaas(options, 'password');
  if (!mechanism) throw new Error('SASL needs kafka.sasl.mechanism: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512');
  if (username && password) return { mechanism, username, password };
  throw new Error('SASL needs kafka.sasl.username and kafka.sasl.password, or both in kafka.sasl.jaas.config');
}

export function secretsOf(options: KafkaOptions): (string | undefined)[] {
  return [saslOf(options)?.password, options['kafka.ssl.keystore.password'], options['kafka.ssl.key.password']];
}

export function tlsFaults(options: KafkaOptions): [option: string, message: string][] {
  if (!options['kafka.security.protocol'].endsWith('SSL')) {
    const stray = givenUnder('kafka.ssl.truststore', options) ?? givenUnder('kafka.ssl.keystore', options);
    return stray ? [[stray, `${stray} needs kafka.security.protocol to be SSL or SASL_SSL`]] : [];
  }
  const faults: [string, string][] = [];
  for (const [option, types] of [
    ['kafka.ssl.truststore.type', ['PEM']],
    ['kafka.ssl.keystore.type', ['PEM', 'PKCS12']],
  ] as const) {
    if (types.some((type) => type === (options[option]?.toUpperCase() ?? type))) continue;
    faults.push([option, `${option} must be ${types.join(' or ')}: convert the store with keytool`]);
  }
  if (!options['kafka.ssl.keystore.key'] !== !options['kafka.ssl.keystore.certificate.chain']) {
    faults.push([
      'kafka.ssl.keystore.key',
      'kafka.ssl.keystore.key and kafka.ssl.keystore.certificate.chain go together',
    ]);
  }
  return faults;
}

/** Reads the stores, so that each new connection has their latest certificates. */
export function tlsOf(options: KafkaOptions): ConnectionOptions | undefined {
  if (!options['kafka.security.protocol'].endsWith('SSL')) return undefined;
  const [trust, keys] = (['truststore', 'keystore'] as const).map((name) => {
    const path = options[`kafka.ssl.${name}.location`];
    if (path === undefined) return undefined;
    const bytes = readFileSync(path);
    if (bytes.includes('-----BEGIN')) return bytes.toString();
    if (name === 'keystore' && bytes[0] === 0x30) return bytes;
    throw new Error(`${path} is not ${name === 'keystore' ? 'PEM or PKCS12' : 'PEM'}: convert it with keytool`);
  });
  const pem = typeof keys === 'string' ? keys : undefined;
  return {
    ca: options['kafka.ssl.truststore.certificates'] ?? trust,
    key: options['kafka.ssl.keystore.key'] ?? pem,
    cert: options['kafka.ssl.keystore.certificate.chain'] ?? pem,
    pfx: pem ? undefined : keys,
    passphrase: options['kafka.ssl.key.password'] ?? options['kafka.ssl.keystore.password'],
    ...(options['kafka.ssl.endpoint.identification.algorithm'] === '' && { checkServerIdentity: () => undefined }),
  };
}
