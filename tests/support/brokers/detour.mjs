// Loaded into a service with --import. With DETOUR=FROM:TO, its connections to the one port go to the other.
import net from 'node:net';

const [from, to] = process.env.DETOUR.split(':').map(Number);
const { connect } = net;
net.connect = (options, ...rest) => connect(options?.port === from ? { ...options, port: to } : options, ...rest);
