import { useEffect, useState } from 'preact/hooks';
import type { Filter } from '../views/filter.js';

export type View = 'overview' | 'pairs' | 'review' | 'pipeline' | 'questions' | 'audit';

/** All of the page's state is in its address, so a link shows a colleague the same thing. */
export interface Route {
  view: View;
  filter: Filter;
}

export function queryOf(values: Filter & { page?: number }): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}

export function linkTo(view: View, filter: Filter): string {
  const query = queryOf(filter);
  return `#/${view}${query && `?${query}`}`;
}

export function goTo(view: View, filter: Filter): void {
  location.hash = linkTo(view, filter);
}

export function useRoute(views: View[]): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  const [, name, query] = /^#\/(\w+)\??(.*)/.exec(hash) ?? [];
  const view = views.find((each) => each === name) ?? views[0];
  return { view, filter: Object.fromEntries(new URLSearchParams(query)) };
}
