import { parseDuration } from '@logbuddy/base';
import { addCommand, HttpError, type HttpServer, OPEN, reloadAnswer } from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';
import { sleepStatus, statusOf } from './status.ts';

const LONGEST_NAP_MILLIS = 365 * 86_400_000;

export function addControlRoutes(server: HttpServer, service: RuleService): void {
  const health = async () => {
    if (service.failure) throw new HttpError(503, `cannot commit: ${service.failure}`);
    return { status: 'ok' };
  };
  for (const url of ['/health', '/api/control-panel/health']) {
    server.route({ method: ['GET', 'POST'], url, ...OPEN, handler: health });
  }

  addCommand(server, '/api/control-panel/status', () => statusOf(service));

  addCommand(server, '/api/control-panel/sleep', async (request) => {
    // An end that is overlooked would mean a sleep with none.
    const { for: given, ...rest } = Object.assign({}, request.body, request.query) as Record<string, unknown>;
    if (Object.keys(rest).length > 0) throw new HttpError(400, 'sleep takes only "for", as in ?for=30m');
    const millis = given === undefined ? undefined : parseDuration(String(given));
    if (given !== undefined && !(millis && millis <= LONGEST_NAP_MILLIS)) {
      throw new HttpError(400, '"for" takes a duration of up to a year, such as 30m or 2h');
    }
    await service.sleep.begin(millis);
    await service.cluster?.commands.spread();
    return sleepStatus(service);
  });

  addCommand(server, '/api/control-panel/wake', async () => {
    await service.sleep.end();
    await service.cluster?.commands.spread();
    return sleepStatus(service);
  });

  addCommand(server, '/api/control-panel/restart', async () => reloadAnswer(await service.reload(true)));
}
