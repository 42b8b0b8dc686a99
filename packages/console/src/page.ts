import type { Status } from '@logbuddy/rules/answers';
import type { Live } from './live.ts';
import type { Route } from './route.tsx';

/** What every page is given. */
export interface PageProps {
  route: Route;
  status: Live<Status>;
}

export const sourceNames = ({ data }: Live<Status>): string[] => data?.sources.map(({ name }) => name) ?? [];
