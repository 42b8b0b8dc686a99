// TLS and SASL, from the Java client's option names.
import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import type { KafkaOptions } from './options.ts';

/** Where an OAUTHBEARER token comes from. */
export type TokenOrigin =
  | { kind: 'server'; url: URL; clientId: string; clientSecret: string; scope?: string }
  | { kind: 'file'; url: URL }
  | { kind: 'aws'; profile?: string; role?: string; sessionName?: string };

export interface BearerSasl {
  origin: TokenOrigin;
  /** Sent with the token, such as Confluent Cloud's `logicalCluster`. */
  extensions: [name: string, value: string][];
}

export type Sasl = { mechanism: string; username: string; password: string } | BearerSasl;

const OAUTH = 'kafka.sasl.oauthbearer';
const MSK_HANDLER = /^software\.amazon\.msk\.auth\.iam\./;

const givenUnder = (prefix: string, options: KafkaOptions) =>
  Object.keys(options).find((key) => key.startsWith(prefix));

/** The `name="value"` settings in `kafka.sasl.jaas.config`. */
function jaasOf(options: KafkaOptions): Map<string, string> {
  const pairs = options['kafka.sasl.jaas.config']?.matchAll(
    /(\w+)\s*=\s*(?:(["'])((?:\\.|(?!\2)[^\\])*)\2|([^\s;"']+))/g,
  );
  return new Map(
    [...(pairs ?? [])].map(([, name, , quoted, bare]) => [name!, quoted?.replace(/\\(.)/g, '$1') ?? bare!]),
  );
}

function tokenOriginOf(options: KafkaOptions, jaas: Map<string, string>): TokenOrigin {
  const handler = options['kafka.sasl.login.callback.handler.class'] ?? '';
  if (options['kafka.sasl.mechanism'] === 'AWS_MSK_IAM' || MSK_HANDLER.test(handler)) {
    if (options['kafka.security.protocol'] !== 'SASL_SSL')
      throw new Error("MSK's IAM needs kafka.security.protocol to be SASL_SSL");
    const [profile, role, sessionName] = ['awsProfileName', 'awsRoleArn', 'awsRoleSessionName'].map((key) =>
      jaas.get(key),
    );
    // Ignoring these would log in as someone other than the config says.
    const other = [...jaas.keys()].find((key) => /^awsRole(?!Arn$|SessionName$)/.test(key));
    if (!other && !(profile && role)) return { kind: 'aws', profile, role, sessionName };
    throw new Error(
      `${other ?? 'awsProfileName'} cannot be used with awsRoleArn: describe the role in an AWS profile, and name only that`,
    );
  }
  const given = options[`${OAUTH}.token.endpoint.url`] ?? '';
  if (!/^(?:https?|file):/.test(given) || !URL.canParse(given)) {
    throw new Error(`OAUTHBEARER needs ${OAUTH}.token.endpoint.url: an https:// address, or file:///path of a token`);
  }
  const url = new URL(given);
  if (url.protocol === 'file:') return { kind: 'file', url };
  const clientId = options[`${OAUTH}.client.credentials.client.id`] ?? jaas.get('clientId');
  const clientSecret = options[`${OAUTH}.client.credentials.client.secret`] ?? jaas.get('clientSecret');
  const scope = options[`${OAUTH}.scope`] ?? jaas.get('scope');
  if (clientId && clientSecret) return { kind: 'server', url, clientId, clientSecret, scope };
  throw new Error(
    `OAUTHBEARER needs ${OAUTH}.client.credentials.client.id and .secret, or clientId and clientSecret in kafka.sasl.jaas.config`,
  );
}

/** Throws where the options are incomplete or contradict each other. */
export function saslOf(options: KafkaOptions): Sasl | undefined {
  if (!options['kafka.security.protocol'].startsWith('SASL')) {
    const stray = givenUnder('kafka.sasl.', options);
    if (stray) throw new Error(`${stray} needs kafka.security.protocol to be SASL_SSL or SASL_PLAINTEXT`);
    return undefined;
  }
  const mechanism = options['kafka.sasl.mechanism'];
  if (!mechanism) {
    throw new Error('SASL needs kafka.sasl.mechanism: PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or AWS_MSK_IAM');
  }
  const jaas = jaasOf(options);
  if (mechanism === 'OAUTHBEARER' || mechanism === 'AWS_MSK_IAM') {
    const extensions = [...jaas].filter(([name]) => name.startsWith('extension_'));
    return {
      origin: tokenOriginOf(options, jaas),
      extensions: extensions.map(([name, value]) => [name.slice('extension_'.length), value]),
    };
  }
  const username = options['kafka.sasl.username'] ?? jaas.get('username');
  const password = options['kafka.sasl.password'] ?? jaas.get('password');
  if (username && password) return { mechanism, username, password };
  throw new Error('SASL needs kafka.sasl.username and kafka.sasl.password, or both in kafka.sasl.jaas.config');
}

export function secretsOf(options: KafkaOptions): (string | undefined)[] {
  const jaas = jaasOf(options);
  return [
    options['kafka.sasl.password'] ?? jaas.get('password'),
    options[`${OAUTH}.client.credentials.client.secret`] ?? jaas.get('clientSecret'),
    options['kafka.ssl.keystore.password'],
    options['kafka.ssl.key.password'],
  ];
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
