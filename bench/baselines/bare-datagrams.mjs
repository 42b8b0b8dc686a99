// The least that a UDP listener in Node can cost: it counts datagrams, and looks into none.
import dgram from 'node:dgram';

const [port, total] = process.argv.slice(2).map(Number);
let count = 0;
let before;
const socket = dgram.createSocket('udp4', () => {
  if (++count < total) return;
  const { user, system } = process.cpuUsage(before);
  process.send((user + system) / 1e6, () => process.exit());
});
socket.bind(port, '127.0.0.1', () => {
  before = process.cpuUsage();
  process.send('listening');
});
