/** Why a task has no result, with the HTTP status that says so. */
export interface Refusal {
  status: number;
  message: string;
  faults?: string[];
}
