import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { Problem } from './parts.js';
import { Outage } from './server.js';

/** True in a page whose banner tells of outages. */
export const HasBanner = createContext(false);

/** Why a part of the page did not load, unless the banner says so already. */
export function LoadProblem({ error }: { error: Error | undefined }): VNode | null {
  const isTold = useContext(HasBanner) && error instanceof Outage;
  return error && !isTold ? <Problem>{error.message}</Problem> : null;
}
