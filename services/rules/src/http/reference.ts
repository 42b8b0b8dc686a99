// This service's part of the API reference. A route's own schema gives its parameters and its body.
import { Type } from '@logbuddy/base';
import { Healthy, Named, RELOAD, type Reference } from '@logbuddy/server/openapi';
import * as shapes from './shapes.ts';

const { Count, Page, Text } = shapes;

const status = { tag: 'Sources', summary: "Get each source's health and counts", answer: Named('Status') };
const purging = { tag: 'Deliveries', answer: Type.Object({ purged: Count() }) };
const retrying = { tag: 'Deliveries', answer: Type.Object({ retried: Count() }) };
const unknownId = { 404: 'There is none with this id' };
const unknownSource = { 404: 'No source has this name' };

export const reference: Reference = {
  schemas: shapes.schemas,
  notes: {
    '/api/v1/status': status,
    '/api/control-panel/status': status,
    '/api/v1/throughput': { tag: 'Sources', answer: shapes.Throughput },

    '/api/control-panel/health': {
      tag: 'Monitoring',
      summary: 'Check that the rule service can commit',
      answer: Healthy,
      errors: { 503: 'It cannot' },
    },
    '/api/control-panel/sleep': {
      tag: 'Control',
      summary: 'Count and ignore all entries from now on',
      description: 'No absence builds up meanwhile. A sleep lasts through a restart.',
      query: Type.Object({ for: Type.Optional(Text('Wake after this long, such as `30m`; a year at most')) }),
      answer: shapes.Sleep,
    },
    '/api/control-panel/wake': { tag: 'Control', summary: 'End a sleep', answer: shapes.Sleep },
    '/api/control-panel/restart': {
      tag: 'Control',
      summary: 'Reload the config, and restart every engine from its last commit',
      ...RELOAD,
    },

    '/api/v1/alerts': { tag: 'Alerts', answer: Page(Named('Notification')) },
    '/api/v1/alerts/:id': { tag: 'Alerts', answer: shapes.Detail, errors: unknownId },
    '/api/v1/timeline': { tag: 'Alerts', answer: shapes.Timeline },
    '/api/v1/events': {
      tag: 'Alerts',
      description: 'Each event is named `notification`, and its data is a `Notification`.',
      headers: Type.Object({ 'Last-Event-ID': Type.Optional(Text('Go on after the event with this id')) }),
      answer: 'text/event-stream',
    },

    '/api/v1/rules': { tag: 'Rules', answer: shapes.Rules },
    '/api/v1/explain': { tag: 'Rules', answer: shapes.Explanation, errors: unknownSource },
    '/api/v1/backtest': {
      tag: 'Rules',
      answer: shapes.Backtest,
      errors: { 400: 'The draft has `faults`', ...unknownSource, 409: 'The source has no recent lines: give `lines`' },
    },

    'GET /api/v1/deliveries': {
      tag: 'Deliveries',
      summary: 'List pending deliveries and dead letters, newest first',
      answer: Page(Named('Delivery')),
    },
    'DELETE /api/v1/deliveries': { ...purging, summary: 'Purge dead letters, or pending deliveries' },
    '/api/v1/deliveries/retry': { ...retrying, summary: 'Send dead letters again' },
    '/api/v1/deliveries/:id': { ...purging, summary: 'Purge one delivery', errors: unknownId },
    '/api/v1/deliveries/:id/retry': { ...retrying, summary: 'Send one dead letter again', errors: unknownId },

    'GET /api/v1/silences': {
      tag: 'Silences',
      summary: 'List the silences that have not ended',
      answer: Page(Named('Silence')),
    },
    'POST /api/v1/silences': {
      tag: 'Silences',
      summary: 'Keep matching notifications from being sent for a time',
      status: 201,
      answer: Named('Silence'),
      errors: { 409: 'There are too many silences' },
    },
    '/api/v1/silences/:id': {
      tag: 'Silences',
      summary: 'End a silence',
      answer: Type.Object({ id: Text() }),
      errors: unknownId,
    },
  },
};
